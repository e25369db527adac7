package LongAxis;

use v5.36;

our $VERSION = 'v1.1.0';

use Exporter            ();
use LongAxis::Array     ();
use LongAxis::C         ();
use LongAxis::Call      qw(operator options refuse);
use LongAxis::Elements  ();
use LongAxis::Operators ();
use LongAxis::Pause     ();
use Symbol              qw(qualify_to_ref);

our @EXPORT_OK = qw(
    array from_packed from_pdl from_dlpack range
    load load_all load_raw load_labels load_metadata members save save_all create_file
    no_grad is_recording
    live_bytes spilled_bytes memory_limit set_memory_limit spill_directory set_spill_directory
    thread_count set_thread_count seed simd_target library_version
    device_count device_describe device_stream synchronize
);
our %EXPORT_TAGS = ( all => \@EXPORT_OK );

# any and all became keywords in 5.42, but only under features of their own.
sub _is_builtin ($name) {
    return 0 if $name eq 'any' || $name eq 'all';
    local $SIG{__DIE__} = 'DEFAULT';
    local $@ = undef;
    return eval { my $unused = prototype "CORE::$name"; 1 } ? 1 : 0;
}

# This runs once the file is compiled, so an operator such as sort overrides nothing in it.
for my $name ( map { $_->{name} } LongAxis::Operators::table() ) {
    *{ qualify_to_ref( $name, __PACKAGE__ ) } = operator($name);
    push @EXPORT_OK, $name if !_is_builtin($name);
}

sub import {    ## no critic (RequireArgUnpacking)
    for my $name ( grep { operator($_) && _is_builtin($_) } @_ ) {
        refuse("$name is a Perl builtin; call it as a method, or as LongAxis::$name");
    }
    goto &Exporter::import;
}

sub array ( $values, @options ) {
    my ($dtype) = options( \@options, dtype => undef );
    return LongAxis::C::lxp_array( $values, $dtype ) if !LongAxis::C::lxp_is_array($values);
    return defined $dtype ? astype( $values, $dtype ) : copy($values);
}

sub from_packed ( $packed, $dtype, @options ) {
    my ( $shape, $order ) = options( \@options, shape => -1, order => 'row_major' );
    my $bytes = LongAxis::C::lxp_bytes($packed);
    my $flat  = empty( LongAxis::Elements::count_in( $bytes, $dtype ), dtype => $dtype );
    return $flat->write_packed($bytes)->reshape( $shape, order => $order );
}

sub from_pdl ($pdl) {
    require LongAxis::PDL;
    return LongAxis::PDL::from_pdl($pdl);
}

sub from_dlpack ( $address, @options ) {
    my ($legacy) = options( \@options, legacy => 0 );
    return $legacy
        ? LongAxis::C::lx_from_dlpack_legacy($address)
        : LongAxis::C::lx_from_dlpack($address);
}

sub range ( $start, $stop, $step = undef ) {
    my %given = ( start => $start, stop => $stop, step => $step );
    my @parts = map { defined $given{$_} ? LongAxis::C::lxp_integer( $given{$_}, $_ ) : q{} }
        qw(start stop step);
    return join( q{:}, @parts ) =~ s/:\z//r;
}

# The options of every call that reads, in the order of the C library's.
my @READING = map { $_ => undef } qw(
    follow_external dtype separator decimal header row_names skip_lines
    columns named_columns missing_words
);

sub load ( $path, @options ) {
    my @values = options( \@options, mode => 'copy', member => undef, @READING );
    return LongAxis::C::flat_load( $path, @values );
}

sub load_all ( $path, @options ) {
    my @values = options( \@options, mode => 'copy', @READING );
    my @pairs  = LongAxis::C::flat_load_all( $path, @values );
    return wantarray ? @pairs : {@pairs};
}

sub members ( $path, @options ) {
    my @members = LongAxis::C::flat_members( $path, options( \@options, @READING ) );
    return wantarray ? @members : \@members;
}

sub load_labels ( $path, $axis, @options ) {
    my @labels = LongAxis::C::flat_load_labels( $path, $axis, options( \@options, @READING ) );
    return wantarray ? @labels : \@labels;
}

sub load_raw ( $path, $dtype, @options ) {
    my @layout = ( shape => -1, order => 'row_major', offset => 0 );
    refuse('dtype is undef, but must be given') if !defined $dtype;
    my @values = options( \@options, @layout, mode => 'copy', big_endian => 0 );
    return LongAxis::C::flat_load_raw( $path, $dtype, @values );
}

sub load_metadata ($path) {
    my @pairs = LongAxis::C::lx_load_metadata($path);
    return wantarray ? @pairs : {@pairs};
}

sub _in_order ($pairs) {
    return ref $pairs eq 'HASH' ? [ $pairs->%{ sort keys %$pairs } ] : $pairs;
}

my @SAVING = ( compress => 0, metadata => undef, chunks => undef );

sub save ( $path, $x, @options ) {
    my ( $compress, $metadata, @others )
        = options( \@options, @SAVING, row_names => undef, column_names => undef );
    return LongAxis::C::flat_save( $path, $x, $compress, _in_order($metadata), @others );
}

sub save_all ( $path, $members, @options ) {
    my ( $compress, $metadata, $chunks ) = options( \@options, @SAVING );
    return LongAxis::C::flat_save_all( $path, _in_order($members), $compress,
        _in_order($metadata), $chunks );
}

sub create_file ( $path, $shape, @options ) {
    my ( $dtype, @others )
        = options( \@options, dtype => undef, order => 'row_major', overwrite => 0 );
    return LongAxis::C::flat_create_file( $path, $shape, $dtype // 'float64', @others, undef );
}

sub no_grad : prototype(&) ($code) {
    my $pause = LongAxis::Pause->new;
    return $code->();
}

sub is_recording () { return LongAxis::C::lx_recording() }

sub live_bytes ()      { return LongAxis::C::lx_live_bytes() }
sub spilled_bytes ()   { return LongAxis::C::lx_spilled_bytes() }
sub memory_limit ()    { return LongAxis::C::lx_memory_limit() }
sub spill_directory () { return LongAxis::C::lx_spill_directory() }
sub set_memory_limit    ($bytes) { return LongAxis::C::lx_set_memory_limit($bytes) }
sub set_spill_directory ($path)  { return LongAxis::C::lx_set_spill_directory($path) }
sub thread_count () { return LongAxis::C::lx_threads() }
sub set_thread_count ($count) { return LongAxis::C::lx_set_threads($count) }
sub seed             ($seed)  { return LongAxis::C::lx_seed($seed) }
sub simd_target ()     { return LongAxis::C::lx_simd_target() }
sub library_version () { return LongAxis::C::lx_version() }
sub device_count  ($kind)   { return LongAxis::C::lx_device_count($kind) }
sub synchronize   ($device) { return LongAxis::C::lx_synchronize($device) }
sub device_stream ($device) { return LongAxis::C::lx_device_stream($device) }

sub device_describe ($device) {
    my %facts;
    @facts{qw(name total_bytes free_bytes)} = LongAxis::C::lx_device_describe($device);
    return \%facts;
}

1;

__END__

=head1 NAME

LongAxis - n-dimensional arrays with exact 64-bit sizes and values

=head1 SYNOPSIS

    use LongAxis qw(array zeros);

    my $x = zeros( [ 2**32 + 9 ], dtype => 'int8' );
    $x->set( [-4], 7 );
    say $x->argmax->item;    # 4294967301

    my $m = array( [ [ 1, 2 ], [ 3, 4 ] ] );
    say 10 - $m * 2;
    my ( $values, $indices ) = $m->topk( 1, axis => 0 );

=head1 DESCRIPTION

LongAxis is the Perl face of the longaxis C library, whose kernels use every core. Names,
broadcasting and promotion follow the Python array API standard. Indices start at 0, a negative
one counts from the end, and the last axis varies fastest.

L<LongAxis::Operators> lists the operators, L<LongAxis::Array> the other methods and the overloads,
and L<LongAxis::Error> what a failed call dies with.

Nothing is exported unless you ask. You may ask for any function below, and for any operator whose
name is not a Perl builtin: write C<< $x->sort >> or C<LongAxis::sort($x)>. The tag C<:all> gives
all that can be exported, and grows with each release.

=head1 ARGUMENTS

Required arguments go by position, and options by name. Options that come first and are values, such
as bounds, may also go by position when given as numbers: C<arange(2, 9, 3)>. Optional axes and
counts always go by name, as in C<< $x->sum(axis => 0) >>. An operator with several results, such as
C<topk>, C<split> or C<grad>, returns a list; in scalar context, the first.

=over

=item Numbers

A Perl number, a decimal string, a L<Math::BigInt>, another object that overloads C<0+>, or, where
arrays are not taken, an array with no axes. A dualvar counts as its number. A whole number counts
as an integer, so give a C<dtype> to get floats from C<1.0>. Perl's own true and false are bools.
C<undef>, C<""> and C<"abc"> are errors.

Put a Math::BigInt to the right of an array. On the left, as is any literal there under
C<use bigint>, its own operator runs, and dies unless the array has no axes.

=item Sizes, indices and 64-bit values

Whole numbers. From 2^53 on, a float is refused wherever an exact integer is wanted, since Perl has
already rounded C<2**53 + 1>. Write C<(1 E<lt>E<lt> 53) + 1> or C<'9007199254740993'>.

=item Shapes, axes and counts

A list reference, or one integer.

=item Arrays

A L<LongAxis::Array>. An input may also be nested lists, which are read as by L</array>. Lists that
are stored in an array, as by C<assign>, C<insert> or C<+=>, take its dtype, and must fit it. An
array that is stored, even one with no axes, is converted as by C<astype>, which wraps.

=item Lists of arrays

A list reference, as in C<stack([$x, $y])> and C<< $m->index_select([$rows, $columns]) >>.

=item Subscripts

One for each leading axis: an integer, a range, C<'newaxis'>, or C<'...'> for the axes left over. A
range is C<'start:stop:step'>, in which each part may be left out, or is made from numbers by
L</range>. As in NumPy, and unlike PDL, it ends before C<stop>. Subscripts are a list reference, but
C<slice> needs no brackets:

    $m->slice( 0, '::-1' );
    $m->slice( range( $first, $last + 1 ) );
    $m->assign( [ '1:', '...' ], 0 );

So C<< $m->slice([1, 3]) >> is the element in row 1 and column 3, and not a range as in PDL.

=item Dtypes

C<bool>, C<int8>, C<int16>, C<int32>, C<int64>, C<uint8>, C<uint16>, C<uint32>, C<uint64>,
C<float16>, C<bfloat16>, C<float32> or C<float64>.

=item Orders, devices and other choices

Strings: C<row_major> or C<column_major>; C<cpu>, C<cuda> or C<cuda:N>; or one of the words that the
operator lists, as in C<< $x->pad(1, mode => 'edge') >>.

=back

=head1 MAKING ARRAYS

See also C<zeros>, C<arange>, C<uniform> and their kin in L<LongAxis::Operators>.

=head2 array

    array( $values, dtype => undef )

A new array from a number, nested lists or another array. Without a dtype, numbers give the first of
C<bool>, C<int64>, C<uint64> and C<float64> that is of their kind. Ragged lists, a number that an
integer dtype cannot hold, and an integer that a C<float64> chosen so would round, are errors.
Another array is converted as by C<astype>.

=head2 from_packed

    from_packed( $packed, $dtype, shape => -1, order => 'row_major' )

A new array from the bytes that C<pack> makes. One extent may be -1, for what is left.

=head2 from_pdl

    from_pdl($pdl)

A copy of a L<PDL> ndarray, with the dims in reverse. Bad values, complex types and long doubles are
errors.

=head2 from_dlpack

    from_dlpack( $address, legacy => 0 )

Adopts the C<DLManagedTensorVersioned> at an address, or with C<legacy> the C<DLManagedTensor>,
without a copy. Its deleter runs when the last view is gone; if the call dies, the tensor is still
yours. Nothing can check an address: a wrong one, or one adopted twice, crashes the process.

=head1 RANGES

=head2 range

    range( $start, $stop )
    range( $start, $stop, $step )

The positions from C<$start> to before C<$stop>, for C<slice>, C<assign>, C<insert> and C<delete>.
Each part is an exact integer, or C<undef> to leave it out: C<range(-3, undef)> is the last three,
and C<range(undef, undef, -1)> is all in reverse. The result is a string such as C<'-3:'>.

=head1 FILES

A file that is read may be F<.npy>, F<.npz>, safetensors, Zarr (a folder), HDF5, NetCDF, PLINK's
F<.bed>, MXNet's F<.params> or a table of text; its content tells which. A file that is written
replaces the old one only when it is whole and on the disk. Paths are taken as C<open> takes them,
and the names of arrays, rows and columns are character strings.

C<mode> is C<copy> to read the file into memory, C<map> to map it for reading, or, for F<.npy>,
safetensors and F<.params>, C<map_writable>. A mapped array may be larger than memory, and serves as
any input or C<out>. The chunks of a Zarr, HDF5, NetCDF or F<.bed> file are decoded as they are read.

=head2 Reading options

C<load>, C<load_all>, C<members> and C<load_labels> take these. All but the first are for text, where
what is not given is detected.

=over

=item follow_external

Whether to open the other files that an HDF5 file names.

=item dtype

By default, C<int64> for whole numbers, and otherwise C<float64>.

=item separator, decimal

One character each. A separator of C<' '> is any run of spaces and tabs.

=item header, row_names

Whether the table starts with the names of its columns, and each row with its own name.

=item skip_lines

How many lines to pass over before the table.

=item columns, named_columns

A list reference of the columns to read: their positions from 0, not counting a column of row names,
or their names in the header.

=item missing_words

A list reference of what stands for a missing value, besides C<NA>, C<NaN>, C<N/A> and nothing.

=back

=head2 load

    load( $path, mode => 'copy', member => undef, %reading )

The only array of a file that can be read, or the one that C<member> names.

=head2 load_all

    my %arrays = load_all( $path, mode => 'copy', %reading );

Pairs of a name and an array, in the file's order; in scalar context, a hash reference. Arrays that
the file leaves unnamed are C<arr_0>, C<arr_1> and so on.

=head2 members

    say "$_->{name}: ", $_->{refusal} // "@{ $_->{shape} }" for members( $path, %reading );

What a file says of its arrays, without loading them, though text is read through; in scalar context,
a list reference. Each is a hash of C<name>, C<dtype>, C<shape>, C<chunks> (the shape of one),
C<missing> (an integer's code for a missing value) and C<refusal> (why it cannot be read). What does
not apply is C<undef>.

=head2 load_labels

    my @names = load_labels( $path, $axis, %reading );

The names of a table's rows (axis 0) or columns (axis 1), or the ids of a F<.bed> file's people or
variants; in scalar context, a list reference. It is empty if the file has none.

=head2 load_raw

    load_raw( $path, $dtype, shape => -1, order => 'row_major', offset => 0,
        mode => 'copy', big_endian => 0 )

Elements that lie side by side from byte C<offset> of any file. One extent may be -1, for all that
the file has left. Big-endian elements cannot be mapped.

=head2 load_metadata

    my %metadata = load_metadata($path);

The C<__metadata__> of a safetensors file, as pairs of strings; in scalar context, a hash reference.
Other formats have none.

=head2 save

    save( $path, $x, compress => 0, metadata => undef, chunks => undef,
        row_names => undef, column_names => undef )

Writes the format that the path ends in: F<.npz>, F<.safetensors>, F<.zarr>, F<.h5>, F<.hdf5>,
F<.csv>, F<.tsv>, F<.csv.gz> or F<.tsv.gz>, and otherwise F<.npy>. A URL, or the ending of another
format, such as F<.parquet>, is refused. So is a file that is mapped for writing, but saving that
array to its own file flushes it.

C<compress> is for F<.npz> and HDF5, and C<chunks>, the shape of one, for Zarr and HDF5. The names,
each a list reference, are for text.

A safetensors file gets the metadata that its arrays carry from a load, or C<metadata>: a hash of
strings, empty for none.

=head2 save_all

    save_all( $path, { name => $x, ... }, compress => 0, metadata => undef, chunks => undef )

Writes safetensors, Zarr or HDF5 if the path ends so, and otherwise F<.npz>. C<chunks> is for the
arrays of as many axes. A hash is written in the order of its names; give C<< [ name => $x, ... ] >>
for another.

=head2 create_file

    create_file( $path, $shape, dtype => 'float64', order => 'row_major', overwrite => 0 )

Makes a F<.npy> file of zeros, reserves its space, and maps it for writing. A path that exists is
refused without C<overwrite>. See L<LongAxis::Array/flush>.

=head1 GRADIENTS

What is computed from the result of C<track> is recorded, and C<grad> goes back through that record.
C<detach> gives a view that counts as a constant. All three are in L<LongAxis::Operators>.

    my $w = array( [ 0.5, 2 ] )->track;
    my ($slope) = ( $w * $w )->sum->grad( [$w] );
    no_grad { $w -= $slope / 10 };

If an array that a gradient needs has been changed in place, C<grad> dies.

=head2 no_grad

    my $y = no_grad { $x * 2 };

Runs a block, and returns what it does. Until the block is left, in any way, this thread records
nothing, and no result is tracked.

=head2 is_recording

False inside L</no_grad>.

=head1 SETTINGS

These hold for the whole process.

=head2 live_bytes

The bytes that arrays, their handles and the record of gradients hold. Mapped files do not count.

=head2 memory_limit

=head2 set_memory_limit

The budget for those bytes. A call that would pass it dies with the status C<out of memory>.

=head2 spill_directory

=head2 set_spill_directory

    set_spill_directory($path)

The folder where an array that would pass the budget lives instead, in an unnamed file. C<undef>
means none. It comes back as an absolute path, in bytes.

=head2 spilled_bytes

The bytes that such files hold.

=head2 thread_count

=head2 set_thread_count

The most threads that one call may use. Setting 0 restores the default.

=head2 seed

    seed($natural)

Restarts the stream that random operators use when they get no seed.

=head2 simd_target

=head2 library_version

The instruction set that the kernels use, and the version of the C library.

=head2 device_count

    device_count('cuda')

How many devices of a kind can be used.

=head2 device_describe

    device_describe('cuda:0')

A reference to a hash of C<name>, C<total_bytes> and C<free_bytes>.

=head2 device_stream

    device_stream('cuda:0')

The address of the C<cudaStream_t> that a device's work is queued on; 0 for the CPU. The producer of
a tensor for L</from_dlpack> must have finished its writes, or ordered them before this stream.

=head2 synchronize

    synchronize('cuda:0')

Waits for the work that is queued on a device.

=head1 SIGNALS

Handlers in C<%SIG> run during a long call. One that dies or exits stops the call: its inputs are
intact, and the array that it was writing holds unspecified values. One that returns lets it go on.

    local $SIG{ALRM} = sub { die "too slow\n" };
    alarm 10;
    my $order = eval { $x->argsort };
    alarm 0;

A handler that C<POSIX::sigaction> installs must have C<safe> set. In a child that a handler forks,
the call dies with the status C<cancelled>, and later ones cannot be interrupted.

=head1 AUTHOR AND LICENCE

The longaxis authors. This module is under the Apache License, Version 2.0.

=cut
