use v5.36;

use lib 't/lib';

use Checks   qw(refuses);
use LongAxis qw(array zeros);
use Test::More;

is array( [ !!1, !!0 ] )->dtype,               'bool',             'true and false give bool';
is array( [ !!1, 2.0 ] )->dtype,               'int64',            'whole numbers give int64';
is array( [ 1, 2.5 ] )->dtype,                 'float64',          'a fraction gives float64';
is array( [] )->dtype,                         'float64',          'so does nothing';
is unpack( 'H*', array( [-0.0] )->to_packed ), '0000000000000080', 'a zero keeps its sign';

is_deeply [ array(5)->shape ], [], 'a number has no axes';
is array(5)->to_list, 5, '... and is its own list';
for my $nested ( [], [ [], [] ], [ [ [ 1, 2 ] ], [ [ 3, 4 ] ], [ [ 5, 6 ] ] ] ) {
    is_deeply array($nested)->to_list, $nested, 'lists come back as they went';
}
is_deeply array( [ [ 1, 2 ], [ 3, 4 ] ] )->transpose->to_list, [ [ 1, 3 ], [ 2, 4 ] ],
    'lists follow the indices, not the memory';

for my $bits ( 8, 16, 32 ) {
    my %limits = (
        "int$bits"  => [ -2**( $bits - 1 ), 2**( $bits - 1 ) - 1 ],
        "uint$bits" => [ 0,                 2**$bits - 1 ]
    );
    for my $dtype ( sort keys %limits ) {
        my ( $lowest, $highest ) = $limits{$dtype}->@*;
        is_deeply array( $limits{$dtype}, dtype => $dtype )->to_list, $limits{$dtype},
            "the limits of $dtype";
        for my $beyond ( $lowest - 1, $highest + 1 ) {
            refuses { array( [$beyond], dtype => $dtype ) } 'overflow',
                "$beyond, which $dtype cannot";
        }
    }
}
my %fraction_bits = ( bfloat16 => 7, float16 => 10, float32 => 23 );
for my $dtype ( sort keys %fraction_bits ) {
    my $step = 2**-$fraction_bits{$dtype};
    my $x    = array( [ 1 + 0.4 * $step, 1 + 0.6 * $step ], dtype => $dtype );
    is_deeply [ $x->dtype, $x->to_list ], [ $dtype, [ 1, 1 + $step ] ], "$dtype rounds to nearest";
}
is_deeply array( [ 0, 0.5, -3 ], dtype => 'bool' )->to_list, [ 0, 1, 1 ], 'nonzero is true';
refuses { array( [ -1, ~0 ] ) } 'overflow', 'values[0] is -1, which uint64 cannot hold';

subtest 'a list that is stored takes the dtype of its array' => sub {
    my $bytes  = zeros( 2, dtype => 'uint8' );
    my @stores = (
        sub ($list) { $bytes .= $list },
        sub ($list) { $bytes->insert( 0, $list ) },
        sub ($list) { $bytes->mask_assign( $bytes == $bytes, $list ) },
        sub ($list) { $bytes->scatter_add( [ 0, 1 ], $list ) },
    );
    for my $store (@stores) {
        refuses { $store->( [ 1, $_ ] ) } 'overflow', "values[1] is $_, which uint8 cannot hold"
            for 300, -1, 2.5;
    }
    $bytes->scatter_add( [ 0, 1, 1 ], [ 7, 200, 200 ], saturate => 1 );
    is_deeply $bytes->to_list, [ 7, 255 ], 'so it can be added to bytes';
};

my $original = array( [ 1, 2 ] );
array( $original, dtype => $_ )->set( 0, 9 ) for undef, 'int64';
is $original->at(0), 1, 'the array of an array is a copy';

refuses { array( [ [ 1, 2 ], [3] ] ) } 'invalid argument',
    'ragged: values[1] is a list of 1, but must be a list of 2';
refuses { array( [ [1], 2 ] ) } 'invalid argument',
    'ragged: values[1] is 2, but must be a list of 1';
refuses { array( [ 1, [2] ] ) } 'invalid argument',
    'ragged: values[1] is a list of 1, but must be a number';
refuses { array( [ $original, $original ] ) } 'invalid argument', 'values[0] is an array';
my $cycle = [];
push @$cycle, $cycle;
refuses { array($cycle) } 'invalid argument', 'nested more than 32 deep';

refuses { zeros(1)->broadcast_to( 1 << 44 )->to_list } 'out of memory', 'the lists would take';
refuses { zeros( [ 1 << 44, 0 ] )->to_list } 'out of memory', 'the lists would take';

refuses { array( [ '9007199254740993', 0.5 ] ) } 'overflow', 'would round; give a dtype';
is array( [ '9007199254740993', 0.5 ], dtype => 'float64' )->at(0), 2**53, 'a dtype allows that';
refuses { LongAxis::zeros( 2, 3 ) } 'invalid argument', 'the extents of a shape go in brackets';

done_testing;
