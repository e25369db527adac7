use v5.36;

use lib 't/lib';

use Checks   qw(refuses);
use LongAxis qw(arange array from_pdl zeros);
use Test::More;

plan skip_all => 'PDL is not installed' if !eval { require PDL::Lite };

my %types = qw(
    int8 sbyte  int16 short  int32 long  int64 longlong  float32 float  float64 double
    uint8 byte  uint16 ushort  uint32 ulong  uint64 ulonglong
);
my $rows = [ [ 0, 1, 2 ], [ 3, 4, 5 ] ];
for my $dtype ( sort keys %types ) {
    my $pdl = array( $rows, dtype => $dtype )->to_pdl;
    is_deeply [ q{} . $pdl->type, [ $pdl->dims ], $pdl->unpdl ],
        [ $types{$dtype}, [ 3, 2 ], $rows ], "$dtype to PDL";
    my $back = from_pdl($pdl);
    is_deeply [ $back->dtype, $back->to_list ], [ $dtype, $rows ], '... and back';
}
is array( [0.5], dtype => 'float16' )->to_pdl->at(0), 0.5, 'half precision widens';
is_deeply arange(3)->greater(0)->to_pdl->unpdl, [ 0, 1, 1 ], 'bools are bytes';
is array( [ ( 1 << 53 ) + 1 ] )->to_pdl->at(0), '9007199254740993', 'int64 is exact';

is_deeply from_pdl( PDL->sequence( 3, 2 )->xchg( 0, 1 )->slice('-1:0') )->to_list,
    [ [ 3, 0 ], [ 4, 1 ], [ 5, 2 ] ], 'a slice';
is from_pdl( array(7)->to_pdl )->to_list, 7, 'no dims';
is_deeply [ from_pdl( zeros( [ 0, 2 ] )->to_pdl )->shape ], [ 0, 2 ], 'no elements';

my $x = array( [ 1, 2 ] );
$x->to_pdl->set( 0, 9 );
is $x->at(0), 1, 'the ndarray is a copy';

refuses { from_pdl( PDL->sequence(3)->setvaltobad(1) ) } 'invalid argument', 'bad values';
refuses { from_pdl( PDL->zeroes( PDL::cdouble(), 1 ) ) } 'unsupported', 'cdouble';
refuses { from_pdl( PDL->null ) } 'invalid argument', 'null';
refuses { from_pdl( [1] ) } 'invalid argument', 'not a PDL ndarray';

refuses { from_pdl( PDL->zeroes(1)->dummy( 0, 1 << 44 ) ) } 'out of memory', 'the ndarray';

done_testing;
