package LongAxis::Error;

use v5.36;

use overload q{""} => \&to_string, bool => sub (@) { !!1 }, fallback => 1;

# The user's call into LongAxis: its file and line, and the sub that it called.
sub _entry () {
    my $depth = 0;
    ++$depth while caller($depth) =~ /\A LongAxis (?: :: | \z )/x && caller( $depth + 1 );
    return ( caller $depth )[ 1 .. 3 ];
}

# The library's messages begin with the name of the call.
sub from_library ( $class, $status, $message ) {
    my ( $file, $line ) = _entry();
    return bless { status => $status, message => $message, file => $file, line => $line }, $class;
}

sub from_binding ( $class, $status, $message ) {
    my ( $file, $line, $sub ) = _entry();
    $message = ( $sub =~ s/\A.*:://r ) . ": $message";
    return bless { status => $status, message => $message, file => $file, line => $line }, $class;
}

sub throw ( $class, $status, $message ) {
    die $class->from_binding( $status, $message );    ## no critic (RequireCarping)
}

sub status  ($self) { return $self->{status} }
sub message ($self) { return $self->{message} }
sub file    ($self) { return $self->{file} }
sub line    ($self) { return $self->{line} }

sub to_string ( $self, @ ) {
    return "$self->{message} at $self->{file} line $self->{line}.\n";
}

1;

__END__

=head1 NAME

LongAxis::Error - what LongAxis dies with

=head1 SYNOPSIS

    my $table = eval { zeros( [ 1 << 50 ] ) };
    if ( $@ isa LongAxis::Error && $@->status eq 'out of memory' ) { ... }

=head1 METHODS

=head2 status

One of C<invalid argument>, C<out of range>, C<overflow>, C<out of memory>, C<I/O error>,
C<format error>, C<device error>, C<cancelled>, C<bad handle>, C<read-only>, C<unsupported> and
C<internal error>. A call that was refused has changed nothing.

=head2 message

The call, the argument, what came and what was expected.

=head2 file

=head2 line

Where your code called LongAxis.

=head2 to_string

The message and its place, as C<die> would write them. This is the object's string form.

=cut
