#!/usr/bin/env perl
# The calls of bench/c/call_cost.c, from Perl.
use v5.36;

use List::Util  qw(min);
use LongAxis    qw(ones);
use Time::HiRes qw(time);

sub time_calls ( $name, $calls, $call ) {
    my @seconds;
    my $end = time + 3;
    while ( ( my $start = time ) < $end ) {
        $call->() for 1 .. $calls;
        push @seconds, time - $start;
    }
    return printf "%-22s %12.3f us\n", $name, 1e6 * min(@seconds) / $calls;
}

my $small = ones( 16,      dtype => 'float32' );
my $large = ones( 1 << 28, dtype => 'float32' );
time_calls( 'add, 16 elements',   2000, sub { $small->add($small) } );
time_calls( 'sum, 16 elements',   2000, sub { $small->sum } );
time_calls( 'sum, 2^28 elements', 1,    sub { $large->sum } );
