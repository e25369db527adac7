# Copies between arrays and PDL's ndarrays, whose first dim is our last axis. Private.
package LongAxis::PDL;

use v5.36;

use LongAxis::Call     qw(refuse);
use LongAxis::Elements ();
use PDL::Lite          ();

my %PDL_TYPE = (
    int8    => 'sbyte',
    int16   => 'short',
    int32   => 'long',
    int64   => 'longlong',
    uint8   => 'byte',
    uint16  => 'ushort',
    uint32  => 'ulong',
    uint64  => 'ulonglong',
    float32 => 'float',
    float64 => 'double',
);
my %DTYPE = ( reverse(%PDL_TYPE), indx => 'int64' );

sub to_pdl ($x) {
    $x = LongAxis::Elements::with_native_dtype($x);
    my $packed = $x->to_packed;
    my $type   = PDL::Type->new( $PDL_TYPE{ $x->dtype } );
    my $pdl    = PDL->new_from_specification( $type, reverse $x->shape );
    return $pdl if $pdl->isempty;
    $pdl->get_dataref->$* = $packed;
    $pdl->upd_data;
    return $pdl;
}

sub from_pdl ($pdl) {
    refuse('the argument is not a PDL ndarray')    if !( $pdl isa PDL );
    refuse('the ndarray is null, and has no dims') if $pdl->isnull;
    my $dtype = $DTYPE{ $pdl->type }
        // refuse( 'no dtype matches the PDL type ' . $pdl->type, 'unsupported' );

    # An ndarray with dummy dims may be far larger than memory. It is copied twice.
    my $bytes = $pdl->nelem * LongAxis::Elements::item_bytes($dtype);
    LongAxis::Elements::check_room( 'the copies of the ndarray', 2 * $bytes );
    refuse('the ndarray has bad values; replace them with setbadtoval or setbadtonan')
        if $pdl->badflag && $pdl->nbad;

    # Only a copy is sure to have a string of its own: not a slice, nor a mapped file.
    my $copy   = $pdl->copy;
    my $packed = $pdl->isempty ? q{} : $copy->get_dataref->$*;
    return LongAxis::from_packed( $packed, $dtype, shape => [ reverse $pdl->dims ] );
}

1;
