# Lets a view stand to the left of += and .=, as a tied scalar that refuses a plain =. Private.
package LongAxis::Lvalue;

use v5.36;

use LongAxis::C     ();
use LongAxis::Error ();
use Scalar::Util    qw(refaddr);

sub _refuse ($cause) {
    die LongAxis::Error->new( 'invalid argument', $cause );    ## no critic (RequireCarping)
}

# The lvalue form of an operator's sub.
sub wrap ( $name, $operator ) {
    return sub : lvalue (@given) {
        my $view = $operator->(@given);
        return $view if !LongAxis::C::lxp_is_assigned_to();

        _refuse('the result is a copy here, not a view, so a write to it would be lost')
            if !_shares_storage( $view, $given[0] );
        tie my $target, __PACKAGE__, $name, $view;    ## no critic (ProhibitTies)
        return $target;
    };
}

sub _shares_storage ( $view, $other ) {
    return LongAxis::C::lxp_is_array($other) && LongAxis::C::lx_shares_storage( $view, $other );
}

sub _layout ($x) {
    return join q{ }, LongAxis::C::lx_array_offset($x), $x->shape, $x->strides;
}

sub _has_same_elements ( $view, $other ) {
    return !!1 if ref $other && refaddr $other == refaddr $view;
    return _shares_storage( $view, $other ) && _layout($view) eq _layout($other);
}

sub TIESCALAR ( $class, $name, $view ) { return bless { name => $name, view => $view }, $class }
sub FETCH     ($self)                  { return $self->{view} }

# Perl stores what an in-place overload returns: the view, or a tracked one of the same elements.
# The sub is anonymous, since an error would otherwise begin with its name.
*STORE = sub ( $self, $value ) {
    _refuse("$self->{name}: = does not write to the elements of a view; use .= instead")
        if !_has_same_elements( $self->{view}, $value );
    $self->{view} = $value;
    return;
};

1;
