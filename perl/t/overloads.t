use v5.36;

use lib 't/lib';

use Checks   qw(is_close refuses);
use LongAxis qw(arange array ones);
use Test::More;

my $x       = array( [ 1, 2, 4 ] );
my @results = (
    [ $x + 1,          [ 2,   3,  5 ] ],
    [ 1 - $x,          [ 0,   -1, -3 ] ],
    [ $x * $x,         [ 1,   4,  16 ] ],
    [ $x / 2,          [ 0.5, 1,  2 ] ],
    [ 8 / $x,          [ 8,   4,  2 ] ],
    [ -$x,             [ -1,  -2, -4 ] ],
    [ $x == 2,         [ 0,   1,  0 ] ],
    [ $x != 2,         [ 1,   0,  1 ] ],
    [ $x < 2,          [ 1,   0,  0 ] ],
    [ 2 < $x,          [ 0,   0,  1 ] ],
    [ $x <= 2,         [ 1,   1,  0 ] ],
    [ $x > 2,          [ 0,   0,  1 ] ],
    [ 2 >= $x,         [ 1,   1,  0 ] ],
    [ [ 3, 2, 1 ] -$x, [ 2,   0,  -3 ] ],
);
is_deeply $_->[0]->to_list, $_->[1], "an operator gives @{ $_->[1] }" for @results;
is( ( -array( [0], dtype => 'float32' ) )->to_packed, pack( 'L', 1 << 31 ), 'minus flips a zero' );
is( ( -ones( 1, dtype => 'uint8' ) )->item,           255, '... and wraps an unsigned integer' );

subtest 'assignment is in place' => sub {
    my $m     = arange( 4, dtype => 'float32' )->reshape( [ 2, 2 ] );
    my $alias = $m;
    $m += 1;
    $m *= [ 2, 4 ];
    $m -= 2;
    $m /= 2;
    ++$m;
    is_deeply [ $alias->dtype, $alias->to_list ], [ 'float32', [ [ 1, 4 ], [ 3, 8 ] ] ],
        'an alias sees it';
    my $row = $m->slice(1);
    $row .= [ 7, 7 ];
    $row--;
    is_deeply $m->to_list, [ [ 1, 4 ], [ 6, 6 ] ], 'a view writes through';
    refuses { $x /= 2 } 'invalid argument', 'int64';
    is_deeply $x->to_list, [ 1, 2, 4 ], 'a refusal changes nothing';

    my $bytes = ones( 2, dtype => 'uint8' );
    $bytes += [ 1, 2 ];
    is_deeply $bytes->to_list, [ 2, 3 ], 'a list takes the dtype of the array';
    refuses { $bytes += [ 1, 256 ] } 'overflow', '256, which uint8 cannot hold';
};

subtest 'each element gets what Perl gives a number' => sub {
    my @numbers = ( 1, 2, 4 );
    my %cases   = (
        q{**}  => sub ($v) { $v**2 + 3**$v },
        q{%}   => sub ($v) { -$v % 3 + 7 % $v },
        q{&}   => sub ($v) { $v & 6 },
        q{|}   => sub ($v) { 6 | $v },
        q{^}   => sub ($v) { $v ^ 6 },
        q{~}   => sub ($v) { ~$v & 7 },
        q{<<}  => sub ($v) { ( 1 << $v ) + ( $v << 40 ) },
        q{>>}  => sub ($v) { ( 64 >> $v ) + ( $v >> 1 ) },
        abs    => sub ($v) { abs( 2 - $v ) },
        q{**=} => sub ($v) { $v**= 3 },
        q{%=}  => sub ($v) { $v %= 3 },
        q{&=}  => sub ($v) { $v &= 6 },
        q{|=}  => sub ($v) { $v |= 6 },
        q{^=}  => sub ($v) { $v ^= 6 },
        q{<<=} => sub ($v) { $v <<= 2 },
        q{>>=} => sub ($v) { $v >>= 1 },
    );
    my %float_cases = (
        atan2 => sub ($v) { atan2( $v, 3 ) - 2 * atan2( 3, $v ) },
        cos   => sub ($v) { cos $v },
        exp   => sub ($v) { exp $v },
        int   => sub ($v) { int( -$v / 1.5 ) },
        log   => sub ($v) { log $v },
        sin   => sub ($v) { sin $v },
        sqrt  => sub ($v) { sqrt $v },
    );
    for my $name ( sort keys %cases, keys %float_cases ) {
        my $apply = $cases{$name} // $float_cases{$name};
        my $dtype = $cases{$name} ? 'int64' : 'float64';
        my @each  = map { $apply->($_) } @numbers;
        is_close( $apply->( array( \@numbers ) ), $dtype, [3], \@each, $name );
    }
};

subtest 'masks and matrices' => sub {
    is_deeply( ( ( $x > 1 ) & ~( $x > 2 ) )->to_list, [ 0, 1, 0 ], 'masks combine' );
    my $m = array( [ [ 1, 2 ], [ 3, 4 ] ] );
    is_deeply( ( $m x [ 1, 10 ] )->to_list, [ 21, 43 ], 'x multiplies matrices' );
    is_deeply( ( [ 1, 10 ] x $m )->to_list, [ 31, 42 ], '... in the order written' );
    my $alias = $m;
    $m x= $m;
    is_deeply $alias->to_list, [ [ 7, 10 ], [ 15, 22 ] ], '... and in place';
};

subtest 'conversions' => sub {
    is "<$x>", '<[1 2 4]>', 'a string';
    my $text = 'x: ';
    $text .= $x;
    is $text, 'x: [1 2 4]', 'appending to a string';
    is q{} . ones( 1, dtype => 'int8' )->broadcast_to( 1 << 44 ), '[1 1 1 ... 1 1 1]', 'a summary';
    is sprintf( '%d', array( [ ( 1 << 53 ) + 1 ] ) ),             '9007199254740993',  'a number';
    ok $x eq '[1 2 4]' && '[0]' lt $x && $x lt '[2]', 'comparing with a string';
    refuses { $x eq $x->copy } 'invalid argument', 'eq and cmp do not compare arrays';
    ok $x->sum == 7,      'one true element is true';
    ok !array( [ [0] ] ), 'one zero is false';
    refuses { $x == 1 ? 1 : 0 } 'invalid argument',
        'an array of 3 elements is neither true nor false';
    refuses { !array( [] ) } 'invalid argument', 'an array of 0 elements';
    refuses { sprintf '%d', $x } 'invalid argument', 'the array has 3 elements';
};

done_testing;
