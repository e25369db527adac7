use v5.36;

use lib 't/lib';

use Checks   qw(error_of refuses);
use LongAxis qw(arange array full ones randint uniform zeros);
use Math::BigFloat;
use Math::BigInt;
use Math::BigRat;
use Scalar::Util qw(dualvar);
use Test::More;

for my $digits (qw(2147483648 4294967297 9007199254740993 9223372036854775807 -9223372036854775808))
{
    my %forms =
        ( integer => 0 + $digits, string => "$digits", object => Math::BigInt->new($digits) );
    for my $form ( sort keys %forms ) {
        my $number = $forms{$form};
        my @arrays =
            ( array( [$number] ), full( 1, $number ), zeros( 1, dtype => 'int64' ) + $number );
        push @arrays, zeros( 1, dtype => 'int64' )->set( 0, $number );
        is_deeply [ map { ( $_->dtype, $_->at(0), $_->to_list->[0], unpack 'q', $_->to_packed ) }
                @arrays ],
            [ ( 'int64', ($digits) x 3 ) x @arrays ], "$digits is a value, as $form";
        next if $digits < 0;
        my $long = ones( 1, dtype => 'uint8' )->broadcast_to( [$number] );
        is_deeply [ $long->shape, $long->size ], [ $digits, $digits ], '... and an extent';
        is $long->slice( ( $number - 1 ) . q{:} )->size, 1, '... and a bound';
        refuses { $long->at($number) } 'out of range', $digits;
    }
}

for my $largest ( ~0, '18446744073709551615', Math::BigInt->new(2)**64 - 1 ) {
    my @arrays = (
        array( [$largest] ),
        full( 1, $largest ),
        zeros( 1, dtype => 'uint64' )->set( 0, $largest )
    );
    is_deeply [ map { ( $_->dtype, $_->item, $_->to_list->[0] ) } @arrays ],
        [ ( 'uint64', ('18446744073709551615') x 2 ) x @arrays ], '2^64 - 1 is a uint64 value';
    refuses { zeros($largest) } 'overflow', '18446744073709551615';
}

is_deeply array( [ 12_881_829_189_281_991, 2**31, -2**31 ] )->to_list,
    [qw(12881829189281991 2147483648 -2147483648)], 'int64 elements come back exact';
is ones( 2e7,   dtype => 'uint8' )->multiply(200)->sum->item, 4_000_000_000, 'bytes sum past 2^31';
is ones( 2**25, dtype => 'float32' )->sum->item,              2**25,         'floats sum past 2^24';

my $x = arange(20);
is $x->at('010'),        10, 'a leading zero is not octal';
is $x->at("7\n"),        7,  'a line that was not chomped is a number';
is $x->at(1e1),          10, 'a whole float is an index';
is $x->at( $x->argmax ), 19, 'an array with no axes is a number';

for my $five ( dualvar( 5, 'five' ), dualvar( 5, '7' ), dualvar( 5, '1:2' ) ) {
    is_deeply [
        $x->at($five),            $x->slice($five)->item,
        $x->delete($five)->at(5), arange( 1, $five )->size,
        array( [$five] )->at(0)
        ],
        [ 5, 5, 6, 4, 5 ], "a dualvar that reads '$five' is its number";
}
for my $half ( Math::BigFloat->new('0.5'), Math::BigRat->new('1/2'), dualvar( 0.5, 'half' ) ) {
    is( ( $x * $half )->at(3), 1.5, "$half is a fraction" );
}
for my $digits (qw(9007199254740993 18446744073709551615 -9007199254740993)) {
    my $text    = "$digits";
    my $inexact = $text / 7;
    is array($text)->item, $digits, "$digits stays exact after use as a float";
}

for my $text ( q{}, 'abc', '12abc', '-9223372036854775809' ) {
    no warnings 'numeric';    ## no critic (ProhibitNoWarnings)
    for my $use ( sub { $_ + 1 }, sub { $_ / 7 }, sub { $_ | 1 }, sub { sqrt abs } ) {
        my @used = ("$text");
        $use->() for @used;
        ok error_of { array( \@used, dtype => 'int64' ) },
            "'$text' is refused after use as a number";
    }
}

my @not_numbers = (
    [ undef,                'undef' ],
    [ q{},                  q{""} ],
    [ 'abc',                '"abc"' ],
    [ '0x10',               '"0x10"' ],
    [ "1\0",                '"1\0"' ],
    [ {},                   'a reference to HASH' ],
    [ bless( {}, 'Thing' ), 'an object of class Thing' ],
);

for my $case (@not_numbers) {
    my ( $bad, $shown ) = @$case;
    refuses { zeros( [ 2, $bad ] ) } 'invalid argument',
        "zeros: shape[1] is $shown, but must be an integer";
    refuses { $x->at($bad) } 'invalid argument',   "at: index is $shown";
    refuses { $x->topk($bad) } 'invalid argument', "topk: k is $shown";
    refuses { $x->set( 0, $bad ) } 'invalid argument', "set: value is $shown, but must be a number";
    refuses { $x + $bad } 'invalid argument', "add: b is $shown";
    refuses { array( [ [1], [$bad] ] ) } 'invalid argument', "array: values[1][0] is $shown";
}
refuses { zeros(1.5) } 'invalid argument', 'shape is 1.5, but must be an integer';
refuses { $x->at('nan') } 'invalid argument', 'index is "nan", but must be an integer';
refuses { $x->at('inf') } 'overflow',         'index is "inf"';
refuses { $x->set( 0, 1.5 ) } 'overflow', '1.5';
refuses { array( [1.5], dtype => 'int32' ) } 'overflow',
    'values[0] is 1.5, which int32 cannot hold';
refuses { zeros( [ 2**32, 2**32 ], dtype => 'uint8' ) } 'overflow', '4294967296';

for my $rounded ( 9_007_199_254_740_993.0, '-9223372036854775809' ) {
    my $cause = 'not an exact 64-bit integer';
    refuses { zeros($rounded) } 'overflow', $cause;
    refuses { $x->set( 0, $rounded ) } 'overflow',    $cause;
    refuses { $x->assign( 0, $rounded ) } 'overflow', $cause;
    refuses { full( 1, $rounded, dtype => 'int64' ) } 'overflow', $cause;
    refuses { array( [$rounded], dtype => 'int64' ) } 'overflow', $cause;
    refuses { $x->assign( '0:1', [$rounded] ) } 'overflow', $cause;
    refuses { full( 20, $rounded, out => $x ) } 'overflow', $cause;
    refuses { randint( 1, $rounded, 1 << 60 ) } 'overflow', $cause;
    refuses { uniform( 1, seed => $rounded ) } 'overflow', $cause;
}
is full( 1, 1e18 )->item, 1e18, 'a large float is still a float';
is( ( $x * 1e18 )->at(2), 2e18, '... in arithmetic with integers too' );

done_testing;
