use v5.36;

use lib 't/lib';

use Checks   qw(refuses);
use LongAxis qw(arange from_dlpack live_bytes);
use Test::More;

# struct DLTensor: data, device, rank, type code, bits, lanes, shape, strides and byte offset.
my $TENSOR = 'Q l2 l C C S Q Q Q';

sub bytes_at ( $address, $length ) { return unpack "P$length", pack 'Q', $address }

for my $legacy ( 0, 1 ) {
    my $before  = live_bytes();
    my $x       = arange( 6, dtype => 'int16' )->reshape( [ 2, 3 ] )->transpose;
    my $address = $x->to_dlpack( legacy => $legacy );

    my ( $data, @fields ) = unpack $TENSOR, bytes_at( $address + ( $legacy ? 0 : 32 ), 48 );
    is_deeply [ @fields[ 0 .. 5 ], map { unpack 'q2', bytes_at( $_, 16 ) } @fields[ 6, 7 ] ],
        [ 1, 0, 2, 0, 16, 1, 3, 2, 1, 3 ], "the tensor describes the array, legacy => $legacy";
    is bytes_at( $data, 12 ), pack( 's*', 0 .. 5 ), '... and points at its elements';

    my $y = from_dlpack( $address, legacy => $legacy );
    $x->set( [ 2, 1 ], 50 );
    undef $x;
    is_deeply $y->to_list, [ [ 0, 3 ], [ 1, 4 ], [ 2, 50 ] ], 'adopting it shares them';
    undef $y;
    is live_bytes(), $before, 'its deleter frees them';
}

my $read_only = arange(2)->broadcast_to( [ 2, 2 ] )->slice(0);
ok from_dlpack( $read_only->to_dlpack )->is_read_only, 'read-only is honoured';
refuses { $read_only->to_dlpack( legacy => 1 ) } 'read-only', 'legacy';
refuses { from_dlpack(0) } 'invalid argument',     'tensor is null';
refuses { from_dlpack(undef) } 'invalid argument', 'tensor is undef';
refuses { from_dlpack($read_only) } 'invalid argument', 'tensor is an array';

done_testing;
