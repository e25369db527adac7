# Matches Perl's argument lists to named arguments, and makes the operators' subs. Private.
package LongAxis::Call;

use v5.36;

use Exporter            qw(import);
use List::Util          qw(pairkeys);
use LongAxis::C         ();
use LongAxis::Lvalue    ();
use LongAxis::Operators ();
use Scalar::Util        qw(looks_like_number);
use Sub::Util           qw(set_subname);

our @EXPORT_OK = qw(operator options refuse);

sub refuse ( $cause, $status = 'invalid argument' ) {
    die LongAxis::Error->new( $status, $cause );    ## no critic (RequireCarping)
}

sub _refuse_option ( $name, $names ) {
    my $given = ref $name ? 'a reference' : defined $name ? "'$name'" : 'undef';
    refuse("$given is one argument too many") if !@$names;
    return refuse( "$given is not the name of an option; those are " . join ', ', @$names );
}

# Checks that the list has pairs whose names are keys of %$known, and returns it.
sub _pairs ( $given, $known, $names ) {
    for my $name ( @$given[ grep { $_ % 2 == 0 } keys @$given ] ) {
        _refuse_option( $name, $names ) if !defined $name || ref $name || !exists $known->{$name};
    }
    refuse("the option $given->[-1] has no value") if @$given % 2;
    return @$given;
}

# The value of each option in @defaults, in that order.
sub options ( $given, @defaults ) {
    my @names  = pairkeys @defaults;
    my %values = ( @defaults, _pairs( $given, {@defaults}, \@names ) );
    return @values{@names};
}

sub _make_sub ($entry) {
    my ( $name, $required, $optional ) = $entry->@{qw(name required optional)};
    my @positional = $optional->@[ 0 .. $entry->{positional} - 1 ];
    my @names      = map { $_->[0] } @$optional;
    my %type_of    = map { @$_ } @$optional;

    # Subscripts that come last need no brackets: $x->slice(0, '1:').
    my $gathers       = @$required && $required->[-1][1] eq 'subscripts';
    my $ends_in_shape = @$required && $required->[-1][1] eq 'shape' && !@positional;

    return sub (@given) {
        push @given, [ splice @given, $#$required ]
            if $gathers && @given >= $#$required && ref $given[$#$required] ne 'ARRAY';
        refuse("$required->[@given][0] is missing") if @given < @$required;
        refuse('a list holds all the subscripts; write a range as range($start, $stop)')
            if $gathers && ref $given[@$required] eq 'ARRAY';

        my @arguments = map { ( @$_, shift @given ) } @$required;
        refuse('the extents of a shape go in brackets, as in [2, 3]')
            if $ends_in_shape && @given && looks_like_number( $given[0] );
        for my $parameter (@positional) {
            last if !@given || !LongAxis::C::lxp_is_numeric( $given[0] );
            push @arguments, @$parameter, shift @given;
        }
        if (@given) {
            my %values = _pairs( \@given, \%type_of, \@names );
            push @arguments, map { ( $_, $type_of{$_}, $values{$_} ) } sort keys %values;
        }
        my @results = LongAxis::C::lx_invoke_list( $name, \@arguments );
        return wantarray ? @results : $results[0];
    };
}

my %SUBS;
for my $entry ( LongAxis::Operators::table() ) {
    my ( $name, $sub ) = ( $entry->{name}, _make_sub($entry) );
    $sub = LongAxis::Lvalue::wrap( $name, $sub ) if $entry->{is_lvalue};
    $SUBS{$name} = set_subname( "LongAxis::$name", $sub );
}

# The sub of the operator of this name, or undef.
sub operator ($name) {
    return $SUBS{$name};
}

1;
