package LongAxis::Error;

use v5.36;

use overload q{""} => \&to_string, bool => sub (@) { !!1 }, fallback => 1;

# The user's call into LongAxis: its file and line, and the sub that it called. Math::BigInt's
# operators may lie between.
sub _entry () {
    my $depth = 0;
    ++$depth
        while caller($depth) =~ /\A (?: LongAxis (?: :: | \z ) | Math::Big )/x
        && caller( $depth + 1 );
    return ( caller $depth )[ 1 .. 3 ];
}

sub new ( $class, $status, $cause ) {
    my ( $file, $line, $sub ) = _entry();
    my $name    = $sub =~ s/\A.*:://r;
    my $message = $name eq '__ANON__' ? $cause : "$name: $cause";
    return bless { status => $status, message => $message, file => $file, line => $line }, $class;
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

=head1 DESCRIPTION

Every call dies with one of these. The exception is Perl's own "Too few arguments" or "Too many
arguments", which is a string.

=head1 METHODS

=head2 status

One of C<invalid argument>, C<out of range>, C<overflow>, C<out of memory>, C<I/O error>,
C<format error>, C<device error>, C<cancelled>, C<bad handle>, C<read-only>, C<unsupported> and
C<internal error>. A call that was refused has changed nothing.

=head2 message

The call, the argument, what came and what was expected. It quotes a path as you gave it, in bytes
or in characters.

=head2 file

=head2 line

Where your code called LongAxis.

=head2 to_string

The message and its place, as C<die> would write them. This is the object's string form.

=cut
