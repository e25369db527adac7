# Matches Perl's argument lists to named arguments, and makes the operators' subs. Private.
package LongAxis::Call;

use v5.36;

use Exporter            qw(import);
use List::Util          qw(pairkeys);
use LongAxis::C         ();
use LongAxis::Operators ();
use Sub::Util           qw(set_subname);

our @EXPORT_OK = qw(operator options refuse);

sub refuse ( $message, $status = 'invalid argument' ) {
    return LongAxis::Error->throw( $status, $message );
}

sub _refuse_option ( $name, $is_known, @known ) {
    refuse("the option $name has no value") if $is_known;
    my $given = ref $name ? 'a reference' : defined $name ? "'$name'" : 'undef';
    refuse("$given is one argument too many") if !@known;
    return refuse( "$given is not the name of an option; those are " . join ', ', @known );
}

# The value of each option in @defaults, in that order.
sub options ( $given, @defaults ) {
    my %values = @defaults;
    while ( my ( $name, @value ) = splice @$given, 0, 2 ) {
        my $is_known = defined $name && !ref $name && exists $values{$name};
        _refuse_option( $name, $is_known, pairkeys @defaults ) if !$is_known || !@value;
        $values{$name} = $value[0];
    }
    return @values{ pairkeys @defaults };
}

sub _make_sub ($entry) {
    my ( $name, $required, $optional ) = $entry->@{qw(name required optional)};
    my @positional = $optional->@[ 0 .. $entry->{positional} - 1 ];
    my %type_of    = map { @$_ } @$optional;

    # Subscripts that come last need no brackets: $x->slice(0, '1:').
    my $gathers = @$required && $required->[-1][1] eq 'subscripts';

    return sub (@given) {
        push @given, [ splice @given, $#$required ]
            if $gathers && @given >= $#$required && ref $given[$#$required] ne 'ARRAY';
        refuse("$required->[@given][0] is missing") if @given < @$required;

        my @arguments = map { ( @$_, shift @given ) } @$required;
        for my $parameter (@positional) {
            last if !@given || !LongAxis::C::lxp_is_numeric( $given[0] );
            push @arguments, @$parameter, shift @given;
        }
        while (@given) {
            my $option = shift @given;
            my $type   = defined $option && !ref $option && $type_of{$option};
            _refuse_option( $option, $type, map { $_->[0] } @$optional ) if !$type || !@given;
            push @arguments, $option, $type, shift @given;
        }
        my @results = LongAxis::C::lx_invoke( $name, \@arguments );
        return wantarray ? @results : $results[0];
    };
}

my %SUBS =
    map { $_->{name} => set_subname( "LongAxis::$_->{name}", _make_sub($_) ) }
    LongAxis::Operators::table();

# The sub of the operator of this name, or undef.
sub operator ($name) {
    return $SUBS{$name};
}

1;
