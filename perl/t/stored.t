use v5.36;

use lib 't/lib';

use Checks   qw(header_of);
use Storable qw(retrieve);
use Test::More;

my @dtypes = qw(int8 int16 int32 int64 uint8 uint16 uint32 uint64 float16 bfloat16 float32 float64);
my %expected = (
    ( map { $_ => [ $_, [ 2, 3 ], [ [ 0, 5, 20 ], [ 45, 80, 125 ] ] ] } @dtypes ),
    bool   => [ 'bool',    [ 2, 3 ], [ [ 0, 1, 1 ], [ 1, 1, 1 ] ] ],
    scalar => [ 'float64', [],       2.5 ],
    empty  => [ 'int32',   [ 0, 3 ], [] ],
);

my %found = retrieve('t/fixtures/1.0/arrays.storable')->%*;
$_ = [ $_->dtype, [ $_->shape ], $_->to_list ] for values %found;
is_deeply \%found, \%expected, 'the arrays that release 1.0 stored come back';

my $genotypes = retrieve('t/fixtures/1.1/genotypes.storable')->{genotypes};
is_deeply [ $genotypes->dtype, $genotypes->to_list ], [ 'int8', [ [ 0, 5, -1 ], [ 45, 80, 125 ] ] ],
    'an array that release 1.1 stored comes back';
like header_of($genotypes), qr/missing: -1 *$/, 'with its code';

done_testing;
