use v5.36;

use lib 't/lib';

use Checks   qw(error_of refuses);
use LongAxis qw(array concat from_packed live_bytes zeros);
use Test::More;

## no critic (ProhibitMultiplePackages, RequireFilenameMatchesPackage, ProhibitTies)
package Computed {
    use overload '0+' => sub ( $self, @ ) { $self->() }, fallback => 1;
    sub TIESCALAR ( $class, $code ) { return bless $code, $class }
    sub FETCH     ($self)           { return $self->() }
}

package ComputedList {
    sub TIEARRAY  ( $class, %code ) { return bless {%code}, $class }
    sub FETCHSIZE ($self)           { return $self->{size}->() }
    sub FETCH     ( $self, $i )     { return $self->{item}->($i) }
}

sub computed : prototype(&) ($code) { return bless $code, 'Computed' }

sub computed_list (%code) {
    tie my @list, 'ComputedList', %code;
    return \@list;
}

subtest 'tied and overloaded arguments' => sub {
    tie my $three, 'Computed', sub { 3 };
    is_deeply [ zeros( [ $three, computed { 2 } ] )->shape ], [ 3, 2 ], 'are numbers';
    is_deeply array( computed_list( size => sub { 3 }, item => sub ($i) { $i**2 } ) )->to_list,
        [ 0, 1, 4 ], 'or lists';
    is concat( computed_list( size => sub { 2 }, item => sub ($i) { zeros(2) } ) )->size, 4,
        'whose arrays last for the call';
    is from_packed( 'abc' =~ /(b.)/ ? $1 : q{}, 'uint8' )->size, 2,
        'a capture is a string';

    my $before = live_bytes();
    is error_of {
        array( [ 1, computed { die "mine\n" } ], dtype => 'int8' )
    }, "mine\n", 'they may die';
    is live_bytes(), $before, '... and nothing is left behind';

    my $endless = computed_list( size => sub { 2**31 - 1 }, item => sub ($i) { undef } );
    isa_ok error_of { zeros($endless) }, 'LongAxis::Error', 'the answer to a false length';
};

subtest 'arguments that change the others' => sub {
    my $rows = [ [ 0, 2 ], [ 3, 4 ] ];
    $rows->[0][0] = computed { undef @$rows; 1 };
    refuses { array($rows) } 'invalid argument', 'ragged';

    my $shape = [ 0, 2 ];
    $shape->[0] = computed { undef @$shape; 1 };
    refuses { zeros($shape) } 'invalid argument', 'shape[1] is undef';

    my $x = array( [ 5, 6 ] );
    is $x->at( computed { undef $x; 1 } ), 6, 'the array outlives the call';

    my $packed = 'ab' x 5000;
    my $bytes  = zeros( 10_000, dtype => 'uint8' );
    $bytes->write_packed( $packed, offset => computed { undef $packed; 0 } );
    is $bytes->at(-1), ord 'b', 'so does the string';

    my $deep = computed { my @many = (1) x 1e6; array( [ reverse @many ] )->at(0) };
    is_deeply [ zeros( [ $deep, 2 ] )->shape ], [ 1, 2 ], "Perl's stack may move";

    my $itself;
    $itself = computed { $itself };
    refuses { zeros($itself) } 'invalid argument', 'an object of class Computed';
};

subtest 'forged and reblessed objects' => sub {
    my $real = array( [ 1, 2 ] );
    for my $forged ( \( my $copy = $$real ), \( my $address = 1 << 32 ), {}, [], sub { } ) {
        bless $forged, 'LongAxis::Array';
        refuses { $forged->size } 'invalid argument',
            'a LongAxis::Array that LongAxis did not make';
        refuses { $real + $forged } 'invalid argument', 'did not make';
    }
    refuses { LongAxis::Array->shape } 'invalid argument', 'x is "LongAxis::Array"';
    refuses { $real->STORABLE_thaw( 0, 'int8 0' ) } 'invalid argument', 'must be a new one';

    $$real = 'overwritten';
    {
        our $ALIAS;    ## no critic (ProhibitPackageVars)
        local *ALIAS = $real;
        local $ALIAS = 1;
    }
    bless $real, 'Elsewhere';
    is LongAxis::sum($real)->item, 3, 'nothing parts an array from its elements';
};

done_testing;
