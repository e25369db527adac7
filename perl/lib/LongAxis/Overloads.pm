# What Perl's own operators do with a LongAxis::Array. Private.
package LongAxis::Overloads;

use v5.36;

use LongAxis::C    ();
use LongAxis::Call qw(operator refuse);
use Sub::Util      qw(set_subname);

my %ARITHMETIC = (
    q{+}  => 'add',
    q{-}  => 'subtract',
    q{*}  => 'multiply',
    q{/}  => 'divide',
    q{%}  => 'remainder',
    q{**} => 'pow',
    q{x}  => 'matmul',
    q{&}  => 'bitwise_and',
    q{|}  => 'bitwise_or',
    q{^}  => 'bitwise_xor',
    q{<<} => 'bitwise_left_shift',
    q{>>} => 'bitwise_right_shift',
);
my %BINARY = (
    %ARITHMETIC,
    q{==} => 'equal',
    q{!=} => 'not_equal',
    q{<}  => 'less',
    q{<=} => 'less_equal',
    q{>}  => 'greater',
    q{>=} => 'greater_equal',
    atan2 => 'atan2',
);
my %UNARY = (
    neg  => 'negative',
    q{~} => 'bitwise_invert',
    int  => 'trunc',
    map { $_ => $_ } qw(abs cos exp log sin sqrt),
);

LongAxis::C::lxp_watch_repetition();

sub _unary ( $symbol, $name ) {
    my $operator = operator($name);
    return $symbol => set_subname $name, sub ( $x, @ ) { $operator->($x) };
}

sub _binary ( $symbol, $name ) {
    my $operator = operator($name);
    return $symbol => set_subname $name,
        sub ( $x, $other, $swapped, @ ) {
        $swapped ? $operator->( $other, $x ) : $operator->( $x, $other );
        };
}

sub _in_place ( $symbol, $name ) {
    my $operator = operator($name);
    return $symbol => set_subname $name,
        sub ( $x, $other, @ ) {
        $other = LongAxis::C::lxp_array( $other, $x->dtype ) if ref $other eq 'ARRAY';
        my $result = $operator->( $x, $other, out => $x );

        # Both view the same elements, but only the result knows how they were computed.
        return $result->is_tracked ? $result : $x;
        };
}

sub assign ( $x, $values, @ ) {
    $x->assign( [], $values );
    return $x;
}

sub bool ( $x, @ ) {
    my $size = $x->size;
    refuse("an array of $size elements is neither true nor false; use any or all") if $size != 1;
    return $x->item != 0;
}

# Large arrays that differ may have the same summary.
sub compare_as_text ( $x, $other, $swapped, @ ) {
    refuse('eq and cmp do not compare arrays; use ($x == $y)->all') if $other isa LongAxis::Array;
    return $swapped ? $other cmp $x->to_string : $x->to_string cmp $other;
}

# Math::BigInt and its kin never yield to a right operand. They parse its text, and make a NaN of
# what is no number.
sub as_text ( $x, @ ) {
    my $class = caller;
    refuse(   "a $class on the left takes an array for one number; put the array first, "
            . 'or call the operator by name, as in subtract($big, $x)' )
        if $class =~ /\AMath::Big(?:Int|Float|Rat)\z/x && $x->rank > 0;
    return $x->to_string;
}

sub table () {
    return (
        ( map { _unary( $_, $UNARY{$_} ) } keys %UNARY ),
        ( map { _binary( $_, $BINARY{$_} ) } keys %BINARY ),
        ( map { _in_place( "$_=", $ARITHMETIC{$_} ) } keys %ARITHMETIC ),
        q{.=} => \&assign,
        bool  => \&bool,
        cmp   => \&compare_as_text,
        q{0+} => set_subname( 'item',      sub ( $x, @ ) { $x->item } ),
        q{""} => set_subname( 'to_string', \&as_text ),

        # Perl asks for a copy before += changes a shared object. An array is changed in place.
        q{=}     => sub ( $x, @ ) { $x },
        fallback => 1,
    );
}

1;
