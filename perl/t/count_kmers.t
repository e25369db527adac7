use v5.36;

use lib 't/lib';

use Checks              qw(run_perl);
use Encode              qw(encode);
use File::Temp          ();
use IO::Compress::Bzip2 qw(bzip2);
use IO::Compress::Gzip  qw(gzip);
use IO::Compress::Zip   qw(zip);
use List::Util          qw(head minstr);
use Test::More;

sub count_kmers ( $content, @options ) {
    my $file = File::Temp->new( SUFFIX => '.seq' );
    print {$file} $content;
    close $file or die "$file: $!\n";
    return [ run_perl( 'examples/count_kmers.pl', @options, "$file" ) ];
}

# The same job, one k-mer at a time.
sub expected ( $sequences, $k, $canonical = 0 ) {
    my %count;
    for my $run ( map { /[ACGT]+/g } @$sequences ) {
        for my $kmer ( map { substr $run, $_, $k } 0 .. length($run) - $k ) {
            ++$count{
                $canonical
                ? minstr( $kmer, scalar reverse $kmer =~ tr/ACGT/TGCA/r )
                : $kmer
            };
        }
    }
    my @commonest = head 20, sort { $count{$b} <=> $count{$a} || $a cmp $b } keys %count;
    return [ 0, join q{}, map { "$_\t$count{$_}\n" } @commonest ];
}

sub random_bases ($length) {
    return join q{}, map { substr 'ACGT' x 20 . 'NRY-', rand 84, 1 } 1 .. $length;
}

srand 1;
my @sequences = map { random_bases($_) } 900, 0, 3, 700, 400;
my $clean     = join q{}, map { ">a GATTACA gene; 5'>3'\n$_\n" } @sequences;
my $wrapped   = $clean =~ s/([A-Z-]{60})/$1\n/gr;
gzip( \$clean => \my $gzipped );
bzip2( \$clean => \my $bzipped );
zip( \$clean => \my $zipped );
my @blocks = unpack '(a700)* a0', $clean;
gzip( \"$_" => \$_ ) for @blocks;

my %forms = (
    'clean'              => $clean,
    'wrapped'            => $wrapped,
    'CRLF and a BOM'     => "\xEF\xBB\xBF" . $wrapped =~ s/\n/\r\n/gr,
    'CR'                 => $wrapped                  =~ tr/\n/\r/r,
    'lower case RNA'     => lc $wrapped               =~ tr/T/U/r,
    'blank lines'        => "\n" . $wrapped           =~ s/\n/ \n\n/gr,
    'no final newlines'  => $wrapped                  =~ s/([^'])\n(?=>|\z)/$1/gr,
    'a very long header' => '>' . 'ACGT' x 600_000 . "\n$clean",
    "DOS's end mark"     => "$clean\cZ",
    'UTF-16'             => encode( 'UTF-16LE', "\x{FEFF}$wrapped" ),
    'gzip'               => $gzipped,
    'bgzip'              => join( q{}, @blocks ),
    'bzip2'              => $bzipped,
    'zip'                => $zipped,
);
is_deeply count_kmers( $forms{$_}, qw(-k 5) ), expected( \@sequences, 5 ), $_ for sort keys %forms;
is_deeply count_kmers( $_,         qw(-k 5) ), [ 0, q{} ], 'no k-mers' for q{}, ">short\nACGT";
is_deeply count_kmers( $clean, qw(-k 11 --canonical) ), expected( \@sequences, 11, 1 ), 'canonical';
is_deeply count_kmers( $clean, qw(-k 1 --bits 16) ),    expected( \@sequences, 1 ), 'single bases';

my $repeats = 800_000;
my $long    = ">one line\n" . 'ACG' x $repeats . 'AC';
is_deeply count_kmers( $long, qw(-k 3 --bits 32) ),
    [ 0, join q{}, map { "$_\t$repeats\n" } qw(ACG CGA GAC) ], 'k-mers that span blocks count once';
my $saturated = count_kmers( $long, qw(-k 3) )->[1];
like $saturated, qr/^ACG\t255$/m,                 'counters saturate';
like $saturated, qr/255 means that many or more/, '... and the tool says so';

# Each line of scores begins like another kind of line, and goes on like bases.
sub fastq_record ( $sequence, $mark, $width = 1e4 ) {
    my $scores = substr +( $mark . 'G' x ( $width - 1 ) ) x ( 1 + length($sequence) / $width ), 0,
        length $sequence;
    my ( $letters, $quality ) = map { join "\n", unpack "(a$width)*", $_ } $sequence, $scores;
    return "\@read GATTACA/1\n$letters\n+\n$quality\n";
}

my @marks       = qw(@ I + > @);
my $fastq       = join q{}, map { fastq_record( $sequences[$_], $marks[$_] ) } keys @sequences;
my %fastq_forms = (
    'clean'            => $fastq,
    'wrapped'          => join( q{}, map { fastq_record( $_, '@', 60 ) } @sequences ),
    'CRLF and a BOM'   => "\xEF\xBB\xBF" . $fastq =~ s/\n/\r\n/gr,
    'blank lines'      => "\n" . $fastq           =~ s/\n/ \n\n/gr,
    'a repeated name'  => $fastq                  =~ s/^[+]$/+read GATTACA/gmr,
    'no final newline' => $fastq                  =~ s/\n\z//r,
);
gzip( \$fastq => \$fastq_forms{gzip} );
is_deeply count_kmers( $fastq_forms{$_}, qw(-k 5) ), expected( \@sequences, 5 ), "FASTQ: $_"
    for sort keys %fastq_forms;

# A record's length is odd, so blocks of 2^20 bytes end at several places in one.
my $reads = 120_000;
my $many  = "\@r\r\nACGTACG\r\n+\r\n\@AAAAAA\r\n" x $reads;
is_deeply count_kmers( $many, qw(-k 7 --bits 32) ), [ 0, "ACGTACG\t$reads\n" ],
    'reads that span blocks count once';

my $read    = "\@r\nACGT\n+\nIIII\n";
my $split   = '@' . 'r' x ( 2**21 - 2 ) . "\r\nACGT\r\n";    # a block ends within a CRLF
my @damaged = (
    [ "$read\@r",                  q{line 5: the record from line 5 is cut short} ],
    [ "$read\@r\nACGT\n+\n",       q{line 7: the record from line 5 is cut short} ],
    [ $split,                      q{line 2: the record from line 1 is cut short} ],
    [ "$read\@r\nACGT\n+\nII",     q{line 8: the record from line 5 does not have one quality} ],
    [ "\@r\nACGT\n+\nII\n$read",   q{line 4: the record from line 1 does not have one quality} ],
    [ "\@r\nAC\nGT\n+\nII\nIII\n", q{line 6: the record from line 1 does not have one quality} ],
    [ "\@r\nACGT\n$read",          q{line 3: the record from line 1 has no '+' line} ],
    [ "\@r\nAC>T\n+\nIIII\n",      q{line 2: the record from line 1 is not DNA or RNA} ],
    [ "${read}ACGT\n+\nIIII\n",    q{line 5: a record begins with 'A'} ],
);
for my $case (@damaged) {
    my ( $status, $output ) = count_kmers( $case->[0], qw(-k 3) )->@*;
    like $status && $output, qr/\A\S+[.]seq \Q$case->[1]/, "refused: $case->[1]";
}

my %refused = (
    q{begins with 'A'} => "ACGT\n",
    q{holds 'L'}       => ">protein\nMKVLA\n",
    'unexpected end'   => substr( $gzipped, 0, 200 ),
);
for my $cause ( sort keys %refused ) {
    my ( $status, $output ) = count_kmers( $refused{$cause}, qw(-k 5) )->@*;
    like $status && $output, qr/\Q$cause/, "refused: $cause";
}

done_testing;
