#!/usr/bin/env perl
use v5.36;

use Getopt::Long                  qw(GetOptions :config no_ignore_case);
use IO::Uncompress::AnyUncompress qw($AnyUncompressError);
use LongAxis                      qw(from_packed full range where zeros);
use Pod::Usage                    qw(pod2usage);

my $BLOCK_BYTES = 1 << 20;

# Bases, ambiguity codes and gaps, as the inside of a character class.
my $LETTERS = 'ACGTUNRYSWKMBDHVXacgtunryswkmbdhvx.*-';

my $NOT_A_BASE = 4;
my $DIGIT_OF   = full( 256, $NOT_A_BASE, dtype => 'uint32' );
$DIGIT_OF->set( ord, tr/ACGTUacgtu/0123301233/r ) for qw(A C G T U a c g t u);

sub quoted ($byte) {
    return $byte =~ /[[:graph:]]/ax ? "'$byte'" : sprintf 'the byte 0x%02X', ord $byte;
}

# A sub that gives the next block of a file, which may be compressed, or undef at its end.
sub block_reader ($path) {
    die "$path is a directory\n" if -d $path;
    my $file = IO::Uncompress::AnyUncompress->new( $path, MultiStream => 1, Strict => 1 )
        or die "$path: $AnyUncompressError\n";
    my $is_utf16;
    return sub () {
        my $status = $file->read( my $block, $BLOCK_BYTES ) or return;
        die "$path: $AnyUncompressError\n" if $status < 0;
        $is_utf16 //= $block =~ s/\A (?: \xFF\xFE | \xFE\xFF )//x;
        $block =~ tr/\0//d if $is_utf16;
        $block =~ tr/ \t\cZ\xEF\xBB\xBF//d;    # spaces, DOS's end mark, and UTF-8's BOM
        return $block;
    };
}

sub read_fasta ( $path, $block, $next_block, $visit ) {
    my $in_header;
    for ( ; defined $block; $block = $next_block->() ) {
        $block     = ">$block" if $in_header;
        $in_header = 0;

        # A header may begin within a line, where cat has joined a file with no final newline.
        $block =~ s{ [>;] [^\r\n]* (\z)? }{ $in_header = defined $1; '>' }gex;
        $block =~ tr/\r\n//d;
        if ( $block =~ /([^>$LETTERS])/x ) {
            die "$path is not DNA or RNA: a sequence holds ${\ quoted($1) }\n";
        }
        $visit->($block);
    }
    return;
}

# Calls $visit with a list of the lines that end in each block.
sub read_lines ( $text, $next_block, $visit ) {
    while ( defined( my $block = $next_block->() ) ) {
        $text .= $block;
        my $half_of_crlf = $text =~ s/\r\z//x ? "\r" : q{};
        my @lines        = split /\n/x, $text =~ s/\r\n?/\n/grx, -1;
        $text = ( pop @lines // q{} ) . $half_of_crlf;
        $visit->( \@lines );
    }
    return $visit->( [ split /\r\n?|\n/x, $text ] );
}

# A quality line may begin with "@", "+" or ">", so only its place and length tell it from others.
sub read_fastq ( $path, $block, $next_block, $visit ) {
    my ( $part, $number ) = ( 'header', 0 );
    my ( $header_number, $unscored, $sequence_lines );
    my $refuse = sub ($cause) {
        die "$path line $number: the record from line $header_number $cause\n";
    };
    read_lines $block, $next_block, sub ($lines) {
        my $letters = q{};
        for my $line (@$lines) {
            ++$number;
            next if $line eq q{};
            if ( $part eq 'header' ) {
                if ( $line =~ /\A([^@])/x ) {
                    die "$path line $number: a record begins with ${\ quoted($1) }, not '\@'\n";
                }
                ( $part, $header_number, $unscored, $sequence_lines ) =
                    ( 'sequence', $number, 0, 0 );
                $letters .= '>';
                next;
            }
            if ( $part eq 'quality' ) {
                $unscored -= length $line;
                $refuse->('does not have one quality score for each base')
                    if $unscored < 0 || $unscored && $sequence_lines == 1;
            }
            elsif ( ord $line != ord '+' ) {
                if ( $line =~ /([^$LETTERS])/ox ) {
                    $refuse->(
                        $1 eq '@'
                        ? "has no '+' line"
                        : "is not DNA or RNA: it holds ${\ quoted($1) }"
                    );
                }
                $letters .= $line;
                $unscored += length $line;
                ++$sequence_lines;
                next;
            }
            $part = $unscored ? 'quality' : 'header';
        }
        $visit->($letters);
    };
    $refuse->('is cut short by the end of the file') if $part ne 'header';
    return;
}

# Calls $visit with the letters of each block of a file, in which a header is only a ">".
sub read_sequences ( $path, $visit ) {
    my $next_block = block_reader($path);
    my $opening    = q{};
    $opening .= $next_block->() // return until $opening =~ /[^\r\n]/x;
    my ($mark) = $opening =~ /([^\r\n])/x;
    return read_fasta( $path, $opening, $next_block, $visit ) if $mark =~ /[>;]/x;
    return read_fastq( $path, $opening, $next_block, $visit ) if $mark eq '@';
    die "$path is not FASTA or FASTQ: it begins with ${\ quoted($mark) }, not '>' or '\@'\n";
}

# Each run of $k digits as a number in base 4. Joining halves takes about log2($k) passes.
sub window_codes ( $digits, $k ) {
    return $digits if $k == 1;
    my $tail_length = $k % 2 ? 1 : $k / 2;
    my $head_length = $k - $tail_length;
    my $heads       = window_codes( $digits, $head_length );
    my $tails       = $k % 2 ? $digits : $heads;
    my $codes       = $heads->slice( range( 0, -$tail_length ) ) * 4**$tail_length;
    return $codes += $tails->slice( range( $head_length, undef ) );
}

# The code of each k-mer that has only A, C, G and T.
sub kmer_codes ( $letters, $k, $canonical ) {
    my $digits = $DIGIT_OF->take( from_packed( $letters, 'uint8' ) );
    my $codes  = window_codes( $digits, $k );
    if ($canonical) {
        my $opposite = window_codes( 3 - $digits->slice('::-1'), $k )->slice('::-1');
        where( $opposite < $codes, $opposite, $codes, out => $codes );
    }
    return $codes if $digits->max < $NOT_A_BASE;

    my $gaps_before = zeros( $digits->size + 1, dtype => 'uint32' );
    ( $digits == $NOT_A_BASE )->cumsum( out => $gaps_before->slice('1:') );
    return $codes->mask_select(
        $gaps_before->slice( range( $k, undef ) ) == $gaps_before->slice( range( 0, -$k ) ) );
}

sub count_kmers ( $counts, $path, $k, $canonical ) {
    my $letters = q{};
    return read_sequences $path, sub ($block) {
        $letters .= $block;
        return if length $letters < $k;
        $counts->scatter_add( kmer_codes( $letters, $k, $canonical ), 1, saturate => 1 );
        $letters = substr $letters, length($letters) - $k + 1;
    };
}

sub spell ( $code, $k ) {
    return join q{}, map { (qw(A C G T))[ $code >> 2 * $_ & 3 ] } reverse 0 .. $k - 1;
}

sub print_commonest ( $counts, $top, $k, $bits ) {
    my ( $times, $codes ) = map { $_->to_list } $counts->topk( $top < 4**$k ? $top : 4**$k );
    say spell( $codes->[$_], $k ), "\t", $times->[$_] for grep { $times->[$_] } keys @$times;

    my $ceiling = 2**$bits - 1;
    warn "A count of $ceiling means that many or more; --bits sets the limit.\n"
        if $times->[0] == $ceiling;
    return;
}

my %option = ( k => 16, top => 20, bits => 8 );
GetOptions( \%option, qw(k=i top=i bits=i canonical help) ) or pod2usage();
pod2usage( -verbose => 1 )               if $option{help};
pod2usage('Name a FASTA or FASTQ file.') if !@ARGV;
pod2usage('-k must be from 1 to 16.')    if $option{k} < 1 || $option{k} > 16;
pod2usage('--top must be 1 or more.')    if $option{top} < 1;
pod2usage('--bits must be 8, 16 or 32.') if !grep { $_ == $option{bits} } 8, 16, 32;

my $counts = zeros( 4**$option{k}, dtype => 'uint' . ( 0 + $option{bits} ) );
count_kmers( $counts, $_, @option{qw(k canonical)} ) for @ARGV;
print_commonest( $counts, @option{qw(top k bits)} );

__END__

=head1 NAME

count_kmers.pl - print the commonest k-mers of FASTA and FASTQ files

=head1 SYNOPSIS

    count_kmers.pl [-k 16] [--top 20] [--bits 8] [--canonical] FILE...

=head1 DESCRIPTION

Counts every k-mer in a table of 4^k counters, which is 4 GiB by default, whatever the size of the
files. It prints a k-mer and its count to a line, commonest first, and ties in alphabetical order.

A file may be compressed with gzip, bgzip, bzip2 or zip, and C<-> is standard input. Case, line
breaks and a byte-order mark do not matter, and U counts as T. No k-mer spans two records, a gap, or
an ambiguity code such as N.

A file's first character tells its format. FASTQ's quality scores are not used, but a record that is
cut short, or has more or fewer scores than bases, is an error that names its line.

=head1 OPTIONS

=over

=item -k

The length of a k-mer, from 1 to 16.

=item --top

How many to print.

=item --bits

The width of a counter: 8, 16 or 32. A counter stops at its largest value, which is 255 by default.

=item --canonical

Counts a k-mer and its reverse complement as one, under whichever comes first in the alphabet.

=back

=cut
