use v5.36;

use lib 't/lib';

use Checks   qw(refuses);
use LongAxis qw(arange from_packed zeros);
use Test::More;

my $six = pack 's*', 1 .. 6;
is_deeply from_packed( $six, 'int16' )->to_list, [ 1 .. 6 ], 'flat by default';
is_deeply from_packed( $six, 'int16', shape => [ -1, 2 ], order => 'column_major' )
    ->to_list,
    [ [ 1, 4 ], [ 2, 5 ], [ 3, 6 ] ], 'with a shape and an order';
is from_packed( q{}, 'float32' )->size, 0, 'an empty string';
is_deeply from_packed( "\0\2", 'bool' )->to_list, [ 0, 1 ], 'any nonzero byte is true';

my $m = arange( 6, dtype => 'int16' )->reshape( [ 2, 3 ] );
is $m->to_packed, pack( 's*', 0 .. 5 ), 'everything';
is $m->to_packed( offset => 4 ), pack( 's*', 4, 5 ), 'the rest';
is $m->to_packed( offset => 1, count => 3, order => 'column_major' ), pack( 's*', 3, 1, 4 ),
    'a part';

$m->write_packed( pack( 's*', -1, -2, -3 ), offset => 2, count => 2 );
is_deeply $m->to_list, [ [ 0, 1, -1 ], [ -2, 4, 5 ] ], 'a part is written';

my $upgraded = "\xE9\xFF";
utf8::upgrade($upgraded);
is_deeply from_packed( $upgraded, 'uint8' )->to_list, [ 0xE9, 0xFF ],
    'it does not matter how Perl stores the string';
ok utf8::is_utf8($upgraded), '... which is left as it was';

refuses { from_packed( "a\x{263A}", 'uint8' ) } 'invalid argument', 'wide character';
refuses { $m->write_packed("a\x{263A}") } 'invalid argument', 'wide character';
refuses { from_packed( undef, 'uint8' ) } 'invalid argument', 'the packed string is undef';
refuses { from_packed( [1], 'uint8' ) } 'invalid argument', 'the packed string is a list';
refuses { from_packed( $six, undef ) } 'invalid argument', 'dtype is undef';
refuses { from_packed( $six, 'int64' ) } 'invalid argument',
    '12 bytes, but each int64 takes 8';
refuses { from_packed( $six, 'int16', shape => [4] ) } 'invalid argument', 'shape';
refuses { $m->write_packed( 'ab', count => 2 ) } 'out of range',
    'count is 2, but the packed string holds 1';
refuses { $m->write_packed( $six, offset => 1 ) } 'out of range', 'offset is 1 and count is 6';
refuses { $m->to_packed( count  => 1 << 62 ) } 'out of range', 'count is 4611686018427387904';
refuses { $m->to_packed( count  => -1 ) } 'out of range', 'count is -1';
refuses { $m->to_packed( offset => $_ ) } 'out of range', "offset is $_ and count is 0"
    for 7, -1, -( ~0 >> 1 );
refuses { $m->to_packed( offset => 'abc' ) } 'invalid argument', 'offset is "abc"';

my $huge = zeros(1)->broadcast_to( 1 << 58 );
refuses { $huge->to_packed } 'out of memory', 'a string of 2305843009213693952 bytes';
LongAxis::set_memory_limit( 1 << 62 );
refuses { $huge->to_packed } 'out of memory', 'a string of 2305843009213693952 bytes';

done_testing;
