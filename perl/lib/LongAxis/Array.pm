package LongAxis::Array;

use v5.36;

use List::Util          ();
use LongAxis::C         ();
use LongAxis::Call      qw(operator options refuse);
use LongAxis::Elements  ();
use LongAxis::Operators ();
use LongAxis::Overloads ();
use Symbol              qw(qualify_to_ref);
use overload LongAxis::Overloads::table();

# Storable cuts the length of a hook's string to 32 bits.
my $STORABLE_PIECE = 1 << 24;

for my $name ( map { $_->{is_method} ? $_->{name} : () } LongAxis::Operators::table() ) {
    *{ qualify_to_ref( $name, __PACKAGE__ ) } = operator($name);
}

sub dtype        ($self) { return LongAxis::C::lx_array_dtype($self) }
sub device       ($self) { return LongAxis::C::lx_array_device($self) }
sub is_read_only ($self) { return LongAxis::C::lx_array_read_only($self) }
sub is_tracked   ($self) { return LongAxis::C::lx_array_tracked($self) }
sub rank         ($self) { return LongAxis::C::lx_array_rank($self) }
sub size         ($self) { return LongAxis::C::lx_array_size($self) }
sub to_string    ($self) { return LongAxis::C::lx_array_text($self) }

sub shape ($self) {
    my @shape = LongAxis::C::lx_array_shape($self);
    return @shape;
}

sub strides ($self) {
    my @strides = LongAxis::C::lx_array_strides($self);
    return @strides;
}

sub at ( $self, @index ) {
    return LongAxis::C::lx_get( $self, @index == 1 ? $index[0] : \@index );
}

sub set ( $self, @index ) {    ## no critic (ProhibitAmbiguousNames)
    refuse('value is missing') if !@index;
    my $value = pop @index;
    LongAxis::C::lxp_set( $self, @index == 1 ? $index[0] : \@index, $value );
    return $self;
}

sub item ($self) {
    my $size = size($self);
    refuse("the array has $size elements, but must have 1") if $size != 1;
    return at( $self, [ (0) x rank($self) ] );
}

sub to_list ($self) {
    return LongAxis::Elements::nested($self);
}

sub to_packed ( $self, @options ) {
    my ( $offset, $count, $order ) =
        options( \@options, offset => 0, count => undef, order => 'row_major' );
    my $size = size($self);
    $offset = LongAxis::C::lxp_integer( $offset, 'offset' );
    $count //= 0 <= $offset <= $size ? $size - $offset : 0;
    return LongAxis::C::lxp_read( $self, $order, $offset, $count );
}

sub write_packed ( $self, $packed, @options ) {
    my ( $offset, $count, $order ) =
        options( \@options, offset => 0, count => undef, order => 'row_major' );
    my $bytes = LongAxis::C::lxp_bytes($packed);
    $count //= LongAxis::Elements::count_in( $bytes, dtype($self) );
    LongAxis::C::lxp_write( $self, $order, $offset, $count, $bytes );
    return $self;
}

sub to_pdl ($self) {
    require LongAxis::PDL;
    return LongAxis::PDL::to_pdl($self);
}

sub to_dlpack ( $self, @options ) {
    my ( $legacy, $stream ) = options( \@options, legacy => 0, stream => 0 );
    return $legacy
        ? LongAxis::C::lx_to_dlpack_legacy( $self, $stream )
        : LongAxis::C::lx_to_dlpack( $self, $stream );
}

sub flush ($self) {
    LongAxis::C::lx_flush($self);
    return $self;
}

sub STORABLE_freeze ( $self, $is_cloning ) {
    my $size = size($self);
    LongAxis::Elements::check_room( 'the image',
        $size * LongAxis::Elements::item_bytes( dtype($self) ) );
    my @pieces;
    for ( my $offset = 0; $offset < $size; $offset += $STORABLE_PIECE ) {
        my $count = List::Util::min( $STORABLE_PIECE, $size - $offset );
        push @pieces, \to_packed( $self, offset => $offset, count => $count );
    }
    my $type = join q{:}, dtype($self), LongAxis::C::lx_array_missing($self);
    return ( join( q{ }, $type, shape($self) ), @pieces );
}

sub STORABLE_thaw ( $self, $is_cloning, $header, @pieces ) {
    my ( $type, @shape ) = split q{ }, $header;
    my ( $dtype, $code, $is_logical ) = split /:/, $type // q{};
    my $x      = operator('empty')->( \@shape, dtype => $dtype );
    my $offset = 0;
    for my $piece (@pieces) {
        $x->write_packed( $$piece, offset => $offset );
        $offset += LongAxis::Elements::count_in( $$piece, $dtype );
    }
    refuse( "the image holds $offset elements of " . $x->size, 'format error' )
        if $offset != $x->size;
    $x = LongAxis::C::lx_with_missing( $x, [ $code, $is_logical ] ) if defined $code;
    LongAxis::C::lxp_attach( $self, $x );
    return;
}

# Perl would take these for methods. The calls above are compiled by now, and keep their subs.
delete @LongAxis::Array::{qw(operator options qualify_to_ref refuse)};    ## no critic (PackageVars)

1;

__END__

=head1 NAME

LongAxis::Array - an n-dimensional array

=head1 SYNOPSIS

    use LongAxis qw(array);

    my $m = array( [ [ 1, 2 ], [ 3, 4 ] ] );
    $m->set( [ 0, -1 ], 20 );
    $m *= 2;
    say $m->slice( ':', 1 );                    # [40  8]
    say $m->mask_select( $m > 5 )->sum->item;   # 54

=head1 DESCRIPTION

An array is a reference: after C<my $y = $x>, both name the same elements, and a view such as
C<< $x->slice(0) >> shares some of them. C<< $x->copy >> gives new ones. The memory is freed when
the last of these goes.

Every operator of L<LongAxis::Operators> whose first argument is an array is a method too.

=head1 DESCRIBING

=head2 shape

=head2 strides

A list with one number for each axis, so in scalar context the rank. Strides count elements.

=head2 rank

=head2 size

The number of axes, and the number of elements. The function C<LongAxis::rank($x)> ranks the elements.

=head2 dtype

=head2 device

A name, such as C<float32> and C<cpu>.

=head2 is_read_only

True of a file mapped for reading, and of a view that repeats an element.

=head2 is_tracked

True of what C<track> gives, and of floats that are computed from it. See L<LongAxis/GRADIENTS>.

=head2 to_string

The elements as text. Past 1,000 elements it shows only the ends of each axis.

=head1 ELEMENTS

Integers come back as exact Perl integers, and bools as 0 and 1.

=head2 at

    $x->at( $i, $j )

One element, by one index for each axis. The indices may also be in a list reference.

=head2 set

    $x->set( $i, $j, $value )

Changes one element, and returns the array. The indices may also be in a list reference. A value
that an integer dtype cannot hold is an error.

=head2 item

The only element of an array that has one, such as the result of C<sum>.

=head2 to_list

A reference to nested lists of the elements; with no axes, the element itself. Lists that would be
larger than the memory limit are refused.

=head2 to_packed

    $x->to_packed( offset => 0, count => $rest, order => 'row_major' )

C<count> elements from flat position C<offset>, as the bytes that C<pack> makes.

=head2 write_packed

    $x->write_packed( $packed, offset => 0, count => $all, order => 'row_major' )

Writes the first C<count> elements of a packed string from flat position C<offset> on, and returns
the array.

=head1 EXCHANGE

=head2 to_pdl

A copy as a L<PDL> ndarray, with the dims in reverse: C<< $x->at($i, $j) >> is
C<< $pdl->at($j, $i) >>. Bools become bytes, and half precision becomes floats. PDL itself ends the
process if it is refused the memory.

=head2 to_dlpack

    $x->to_dlpack( legacy => 0, stream => 0 )

Shares the elements with another library, through L<FFI::Platypus> or XS. It returns the address of
a new C<DLManagedTensorVersioned>, or with C<legacy> of a C<DLManagedTensor>, which cannot be
read-only. The tensor keeps the elements alive until its consumer calls its deleter. C<stream> is
the address of the consumer's CUDA stream, which is made to wait for our work, or -1 for no waiting.

=head2 flush

Waits until all writes to the file behind the array are on the disk, and returns the array.

=head1 OVERLOADS

=over

=item C<+ - * / % **>, C<& | ^ E<lt>E<lt> E<gt>E<gt>>, C<< == != < <= > >= >> and C<atan2>

Work on each element, with broadcasting, and give an array. The other operand is an array, a number
or nested lists. Perl asks the left operand first, so put a L<Math::BigInt> on the right, or call
C<add> and its kin by name. On bools, C<& | ^ ~> are "and", "or", "xor" and "not".

=item Unary C<-> and C<~>, and C<abs cos exp int log sin sqrt>

Work on each element too. C<int> is C<trunc>, and keeps the dtype.

=item C<x>

The matrix product, as in PDL. After C<use LongAxis>, C<($m + 1) x $v> is one in list context too,
while C<($m) x 3> still repeats a list.

=item C<+=> and its kin, C<++> and C<-->

Change the elements in place, so every alias and view sees it. The dtype stays.

=item C<.=>

Assigns to every element: C<$row .= 0>.

=item As a string

L</to_string>. Since that leaves elements out, C<eq> and C<cmp> die when both sides are arrays: write
C<< ( $x == $y )->all >>. For the same reason, give C<is_deeply> the result of L</to_list>.

=item As a number or a truth value

The only element. Any other size dies, so test for an array with C<defined>, and for its elements
with C<any> or C<all>.

=back

=head1 WRITING THROUGH A VIEW

    $m->slice( ':', 0 ) += 1;
    $m->diagonal .= 0;
    LongAxis::flip($row) *= [ 1, 10 ];

C<slice> and the other operators that give one view are lvalues, so C<.=>, C<++>, C<+=> and its kin
work on the call itself. A plain C<=> there dies, since it would change no element. C<reshape> and
C<ravel> die there if they have to copy.

C<take>, C<mask_select> and the like give copies, so Perl refuses to modify a call of them. Write with
C<scatter>, C<scatter_add> or C<mask_assign>. A view of a copy, as in C<< $x->take($i)->slice(0) >> or
C<< $m->transpose->ravel->slice(0) >>, changes only that copy.

=head1 THREADS, FORK AND STORABLE

A new thread shares the elements of the arrays that it inherits, and C<join> can return arrays.
Either way they arrive untracked. Writing elements while another thread uses the same ones is a data
race. L<threads::shared> and L<Thread::Queue> cannot hold an array; send a frozen one.

A forked child has its own copy of each array, unless that is a file mapped for writing.

L<Storable> copies the dtype, the shape, the elements and any missing-value code that a load has
given the array. The thawed array is row-major, writable, untracked and on the CPU. An array that
is larger than the memory limit is refused; L<LongAxis/save> has no such limit.

=cut
