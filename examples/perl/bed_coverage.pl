#!/usr/bin/env perl
use v5.36;
no feature 'unicode_strings';    # or split would take the bytes \x85 and \xA0 for spaces

use File::Temp             qw(tempfile);
use Getopt::Long           qw(GetOptions :config no_ignore_case);
use IO::Uncompress::Gunzip qw($GunzipError);
use LongAxis               qw(from_packed range where zeros);
use Pod::Usage             qw(pod2usage);

my $BLOCK_BYTES = 1 << 20;
my $SATURATED   = 255;

# Bases that are recounted at a time, in 8 bytes each, and that are printed at a time.
my $WINDOW = 1 << 25;
my $PIECE  = 1 << 20;

# Calls $visit with the number and first three fields of each line of data. A file may be gzipped.
sub read_fields ( $path, $visit ) {
    die "$path is a directory\n" if -d $path;
    my $file = IO::Uncompress::Gunzip->new( $path, MultiStream => 1, Strict => 1 )
        or die "$path: $GunzipError\n";
    my ( $text, $number, $status ) = ( q{}, 0, 1 );
    while ($status) {
        $status = $file->read( my $block, $BLOCK_BYTES );
        die "$path: $GunzipError\n"              if $status < 0;
        die "$path is not ASCII or UTF-8 text\n" if $block =~ /\0/x;
        $text .= $status ? $block : "\n";
        $text =~ s/\xEF\xBB\xBF//gx;
        $text =~ s/\r\n | \r(?!\z)/\n/gx;    # a last CR may be half of a CRLF
        my @lines = split /\n/x, $text, -1;
        $text = pop @lines // q{};

        for my $line (@lines) {
            ++$number;
            my ( $name, $first, $next ) = split q{ }, $line;
            next if !defined $name || $name =~ /\A (?: [#] | track \z | browser \z )/x;
            die "$path line $number: one of the first three fields is empty\n"
                if index( $line, "\t\t" ) >= 0 && $line =~ /\A (?: \S+ \t ){1,2} \t+ \S/x;
            $visit->( $number, $name, $first, $next );
        }
    }
    return;
}

sub refuse_number ( $place, $field, $text ) {
    die "$place: the $field is missing; tabs or spaces must part the columns\n" if !length $text;
    die "$place: the $field is '$text', but must be only digits; a header must begin with '#'\n";
}

# Lays the chromosomes along one axis. An empty base follows each, so no run joins two.
sub read_genome ($path) {
    my ( @chromosomes, %named );
    my $size = 0;
    read_fields $path, sub ( $number, $name, $length, $ ) {
        my $place = "$path line $number";
        refuse_number( $place, 'length', $length ) if !length $length || $length =~ tr/0-9//c;
        die "$place: $name is listed twice\n"      if $named{$name};
        push @chromosomes, $named{$name} = { name => $name, offset => $size, length => $length };
        $size += $length + 1;
    };
    die "$path lists no chromosome\n" if !@chromosomes;
    return { path => $path, size => $size, chromosomes => \@chromosomes, named => \%named };
}

# Calls $visit with batches of intervals, as packed pairs of positions on the genome's axis.
sub read_intervals ( $path, $genome, $visit ) {
    my $batch = q{};
    read_fields $path, sub ( $number, $name, $start, $end ) {
        refuse_number( "$path line $number", 'start', $start )
            if !length $start || $start =~ tr/0-9//c;
        refuse_number( "$path line $number", 'end', $end ) if !length $end || $end =~ tr/0-9//c;
        my $chromosome = $genome->{named}{$name}
            // die "$path line $number: $genome->{path} has no chromosome '$name'\n";
        die "$path line $number: the start, $start, is after the end, $end\n" if $start > $end;
        die "$path line $number: the end is $end, but $name has $chromosome->{length} bases\n"
            if $end > $chromosome->{length};

        $batch .= pack 'q2', $chromosome->{offset} + $start, $chromosome->{offset} + $end;
        return if length $batch < 16 * $BLOCK_BYTES;
        $visit->($batch);
        $batch = q{};
    };
    return $visit->($batch);
}

# Adds a batch to the depths of the bases from $offset on.
sub add_intervals ( $depth, $offset, $batch ) {
    my $bounds = from_packed( $batch, 'int64', shape => [ length($batch) / 16, 2 ] ) - $offset;
    $bounds->clip( 0, $depth->size, out => $bounds );
    return $depth->add_ranges( $bounds->unstack( axis => 1 ), saturate => 1 );
}

sub recount ( $spool, $offset, $size ) {
    my $depth = zeros( $size, dtype => 'int64' );
    seek $spool, 0, 0 or die "the temporary file: $!\n";
    while ( read( $spool, my $batch, 16 * $BLOCK_BYTES ) // die "the temporary file: $!\n" ) {
        add_intervals( $depth, $offset, $batch );
    }
    return $depth;
}

# A sub that takes the genome's runs piece by piece, joins them, and prints those not at level 0.
sub run_printer ( $genome, $shows_level ) {
    my ( $chromosome, @later ) = $genome->{chromosomes}->@*;
    my ( $start, $end, $level ) = ( 0, 0, 0 );
    return sub ( $levels, $lengths ) {
        for my $i ( keys @$levels ) {
            if ( $level && $levels->[$i] != $level ) {
                $chromosome = shift @later while @later && $later[0]{offset} <= $start;
                say join "\t", $chromosome->{name}, $start - $chromosome->{offset},
                    $end - $chromosome->{offset}, $shows_level ? $level : ();
            }
            ( $start, $level ) = ( $end, $levels->[$i] ) if $levels->[$i] != $level;
            $end += $lengths->[$i];
        }
    };
}

sub print_runs ( $genome, $depth, $spool, %option ) {
    my $print = run_printer( $genome, $option{bedgraph} );
    for ( my $offset = 0; $offset < $depth->size; $offset += $WINDOW ) {
        my $window = $depth->slice( range( $offset, $offset + $WINDOW ) );
        $window = recount( $spool, $offset, $window->size ) if $spool && $window->max == $SATURATED;
        for ( my $first = 0; $first < $window->size; $first += $PIECE ) {
            my $piece = $window->slice( range( $first, $first + $PIECE ) );
            if ( $piece->max->item <= $option{above} ) {
                $print->( [0], [ $piece->size ] );
                next;
            }
            my $is_above = $piece > $option{above};
            my $levels   = $option{bedgraph} ? where( $is_above, $piece, 0 ) : $is_above;
            $print->( map { $_->to_list } $levels->run_lengths );
        }
    }
    return;
}

my %option = ( above => 0 );
GetOptions( \%option, qw(genome=s above=i bedgraph help) ) or pod2usage();
pod2usage( -verbose => 1 )                            if $option{help};
pod2usage('Name a BED file.')                         if !@ARGV;
pod2usage('Name the chromosomes with --genome FILE.') if !defined $option{genome};
pod2usage('--above must be 0 or more.')               if $option{above} < 0;

my $genome = read_genome( $option{genome} );
my $depth  = zeros( $genome->{size}, dtype => 'uint8' );

# A byte stops at 255. If greater depths matter, the intervals are kept for a recount.
my $spool = $option{bedgraph} || $option{above} >= $SATURATED ? tempfile() : undef;
for my $path (@ARGV) {
    read_intervals $path, $genome, sub ($batch) {
        add_intervals( $depth, 0, $batch );
        print {$spool} $batch or die "the temporary file: $!\n" if $spool;
    };
}
print_runs( $genome, $depth, $spool, %option );
close STDOUT or die "standard output: $!\n";

__END__

=head1 NAME

bed_coverage.pl - print where the intervals of BED files cover a genome above a depth

=head1 SYNOPSIS

    bed_coverage.pl --genome FILE [--above 0] [--bedgraph] BED...

=head1 DESCRIPTION

Counts the intervals over every base, in one array with a byte for each: 2.9 GiB for a human genome,
whatever the size of the files. It prints the runs above a depth as BED, in the genome file's order.

Depths are exact. With B<--bedgraph>, or B<--above> 255 or more, the intervals also go to a file in
C<TMPDIR>, at 16 bytes each, and stretches in which a byte is full are counted again from that.

Intervals may come in any order. Columns are parted by tabs or spaces, and only the first three are
read, so a BED12 line covers its introns too. Blank lines, and those that begin with C<#>, C<track>
or C<browser>, are skipped. A file may be gzipped, and C<-> is standard input. An interval on an
unknown chromosome, or past the end of one, is an error that names its line.

=head1 OPTIONS

=over

=item --genome

A file with the name and length of each chromosome, such as F<hg38.chrom.sizes> or a F<.fai> index.

=item --above

Prints only the bases that more than this many intervals cover.

=item --bedgraph

Prints the coverage itself: a line for each run of one depth, with that depth in a fourth column.

=back

=cut
