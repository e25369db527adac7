#!/usr/bin/env perl
# ./dev exec perl bench/perl/run.pl
use v5.36;

use File::Temp  ();
use FindBin     qw($Bin);
use List::Util  qw(min);
use LongAxis    qw(array from_packed ones randint zeros);
use PDL::Lite   ();
use Time::HiRes qw(alarm time);

sub best_seconds ( $runs, $job ) {
    my @seconds;
    for ( 1 .. $runs ) {
        my $start = time;
        $job->();
        push @seconds, time - $start;
    }
    return min @seconds;
}

sub report ( $name, $figure, $unit ) {
    return printf "%-52s %8.2f %s\n", $name, $figure, $unit;
}

# Our time includes making an array of the packed indices. PDL's does not.
sub compare_scatter_add ($k) {
    my $count  = 1 << 24;
    my $packed = randint( $count, 0, 4**$k, seed => 1 )->to_packed;

    my $table = zeros( 4**$k, dtype => 'uint8' );
    my $ours  = best_seconds 9, sub {
        $table->scatter_add( from_packed( $packed, 'int64' ), 1, saturate => 1 );
    };
    undef $table;

    my $pdl     = PDL->zeroes( PDL::byte(), 4**$k );
    my $indices = from_packed( $packed, 'int64' )->to_pdl->indx;
    my $theirs  = best_seconds 9, sub { PDL::indadd( PDL::byte(1), $indices, $pdl ) };
    report( "scatter_add, 2^24 indices into 4^$k bytes", 1e9 * $ours / $count,   'ns an index' );
    report( "PDL's indadd, the same",                    1e9 * $theirs / $count, 'ns an index' );
    return;
}

sub time_small_calls ( $library, $x ) {
    my $times = 1000;
    my $result;
    my %calls = (
        '$x->at(1)'     => sub { $x->at(1)        for 1 .. $times },
        '$x->set(1, 2)' => sub { $x->set( 1, 2 )  for 1 .. $times },
        '$x + 1'        => sub { $result = $x + 1 for 1 .. $times },
        '$x->sum'       => sub { $x->sum          for 1 .. $times },
    );
    report( "$library: $_", 1e6 / $times * best_seconds( 200, $calls{$_} ), 'us' )
        for sort keys %calls;
    return;
}

sub time_interrupt () {
    my $endless = ones( 1, dtype => 'uint8' )->broadcast_to( 1 << 44 );
    my $delay   = 0.1;
    local $SIG{ALRM} = sub { die "alarm\n" };
    my $start = time;
    alarm $delay;
    eval { $endless->sum; 1 } and die "the sum was not stopped\n";
    return report( 'from an alarm to its exception', 1e3 * ( time - $start - $delay ), 'ms' );
}

sub time_kmers () {
    my $length  = 1e8;
    my $letters = array( [ unpack 'C*', 'ACGT' ], dtype => 'uint8' );
    my $lines =
        $letters->take( randint( [ $length / 80, 80 ], 0, 4, dtype => 'uint8', seed => 1 ) );
    my $file = File::Temp->new;
    print {$file} ">random\n", $lines->insert( 80, ord "\n", axis => 1 )->to_packed;
    close $file or die "$file: $!\n";

    my $seconds = best_seconds 3, sub {
        open my $pipe, '-|', $^X, "$Bin/../../examples/perl/count_kmers.pl", $file or die "$!\n";
        my @commonest = <$pipe>;
        close $pipe or die "count_kmers.pl failed\n";
    };
    return report( 'count_kmers.pl, 10^8 random bases', $seconds, 's' );
}

compare_scatter_add($_) for 8, 12, 16;
time_small_calls( LongAxis => array( [ 1, 2, 3 ], dtype => 'float64' ) );
time_small_calls( PDL      => PDL->pdl( 1, 2, 3 ) );
time_interrupt();
time_kmers();
