# Turns an array's elements into Perl's values, by way of packed strings. Private.
package LongAxis::Elements;

use v5.36;

use LongAxis::C      ();
use LongAxis::Call   qw(operator refuse);
use LongAxis::DTypes ();

# About what Perl takes to build each, with its place on the stack.
my $BYTES_PER_NUMBER = 80;
my $BYTES_PER_LIST   = 128;

sub item_bytes ($dtype) {
    return ( LongAxis::C::lx_dtype_describe($dtype) )[1];
}

sub count_in ( $bytes, $dtype ) {
    my $item_bytes = item_bytes($dtype);
    my $length     = length $bytes;
    refuse("the packed string has $length bytes, but each $dtype takes $item_bytes")
        if $length % $item_bytes;
    return $length / $item_bytes;
}

# The same values, in a dtype that pack and PDL know.
sub with_native_dtype ($x) {
    my $stand_in = LongAxis::DTypes::stand_in( LongAxis::C::lx_array_dtype($x) );
    return $stand_in ? operator('astype')->( $x, $stand_in ) : $x;
}

# Perl ends the process when it runs out of memory, so this is settled beforehand.
sub check_room ( $name, $bytes ) {
    my $limit = LongAxis::C::lx_memory_limit();
    return if $bytes <= $limit;
    return refuse( "$name would take about $bytes bytes, but the memory limit is $limit",
        'out of memory' );
}

sub _bytes_of_lists (@shape) {
    my ( $items, $bytes ) = ( 1, 0 );
    for my $extent (@shape) {
        $bytes += $items * $BYTES_PER_LIST;
        $items *= $extent;
    }
    return $bytes + $items * $BYTES_PER_NUMBER;
}

sub _take_lists ( $numbers, $extent, @inner ) {
    return [ splice @$numbers, 0, $extent ] if !@inner;
    return [ map { _take_lists( $numbers, @inner ) } 1 .. $extent ];
}

sub nested ($x) {
    my @shape = LongAxis::C::lx_array_shape($x);
    return LongAxis::C::lx_get( $x, [] ) if !@shape;
    check_room( 'the lists', _bytes_of_lists(@shape) );
    $x = with_native_dtype($x);
    my $packed  = LongAxis::C::lxp_read( $x, 'row_major', 0, LongAxis::C::lx_array_size($x) );
    my @numbers = unpack LongAxis::DTypes::pack_letter( LongAxis::C::lx_array_dtype($x) ) . '*', $packed;
    return @shape == 1 ? \@numbers : _take_lists( \@numbers, @shape );
}

1;
