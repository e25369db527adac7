use v5.36;

use lib 't/lib';

use Checks             qw(run_perl write_file);
use File::Temp         ();
use IO::Compress::Gzip qw(gzip);
use List::Util         qw(pairs);
use Test::More;

my $folder = File::Temp->newdir;

sub coverage ( $sizes, $bed, @options ) {
    my @files = ( write_file( "$folder/sizes", $sizes ), write_file( "$folder/reads.bed", $bed ) );
    my ( $status, $output ) = run_perl( 'examples/bed_coverage.pl', @options, '--genome', @files );
    return [ $status, $output =~ s{\Q$folder/}{}gr ];
}

sub table (@rows) {
    return join q{}, map { join( "\t", @$_ ) . "\n" } @rows;
}

# A line that begins with "X" and a tab looks like a zlib stream.
my @genome = ( X => 700, unread => 5, empty => 0, 2 => 400, track1 => 1 );
my @intervals =
    ( [ X => 0, 700 ], [ 2 => 0, 400 ], [ track1 => 0, 1 ], [ 2 => 9, 9 ], [ 2 => 400, 400 ] );
srand 1;
for ( 1 .. 1000 ) {
    my ( $name, $length ) = $_ % 5 ? @genome[ 0, 1 ] : @genome[ 6, 7 ];
    push @intervals, [ $name, sort { $a <=> $b } map { int rand $length + 1 } 1, 2 ];
}

# The same job, one base at a time.
my %depth;
for my $interval (@intervals) {
    my ( $name, $start, $end ) = @$interval;
    ++$depth{$name}[$_] for $start .. $end - 1;
}

sub expected ( $above, $shows_depth = 0 ) {
    my @runs;
    for my $chromosome ( pairs @genome ) {
        my ( $name, $length ) = @$chromosome;
        for my $base ( grep { ( $depth{$name}[$_] // 0 ) > $above } 0 .. $length - 1 ) {
            my @shown   = $shows_depth ? $depth{$name}[$base] : ();
            my $goes_on = @runs && "@{ $runs[-1] }[ 0, 2 .. 2 + @shown ]" eq join q{ }, $name,
                $base, @shown;
            $goes_on ? ++$runs[-1][2] : push @runs, [ $name, $base, $base + 1, @shown ];
        }
    }
    return [ 0, table(@runs) ];
}

my $sizes = table( pairs @genome );
my $clean = table(@intervals);
cmp_ok $depth{X}[350], '>', 300, 'the sample is deeper than a byte';
is_deeply coverage( $sizes, $clean ), expected(0), 'runs end with their chromosomes';
is_deeply coverage( $sizes, $clean, '--above', $_ ), expected($_), "above $_"
    for 90, 254, 255, 300, 1 << 40;
is_deeply coverage( $sizes, $clean, qw(--bedgraph --above 50) ), expected( 50, 1 ), 'deep depths';
is_deeply coverage( $sizes, q{},    '--bedgraph' ),              [ 0, q{} ],        'no intervals';

my $headers = qq{browser position X:1-9\ntrack name="my reads"\n#chrom\tstart\tend\n};
my %forms   = (
    'clean'                   => [ $sizes, $clean ],
    'headers and blank lines' =>
        [ "# hg0\n\n$sizes", $headers . $clean =~ s/\n/\n \t\n/gr . $headers ],
    'CRLF and a BOM'          => [ map { "\xEF\xBB\xBF" . s/\n/\r\n/gr } $sizes, $clean ],
    'CR'                      => [ map { tr/\n/\r/r } $sizes,                    $clean ],
    'spaces, no last newline' => [ map { s/\t/  /gr =~ s/\n\z//r } $sizes,       $clean ],
    'a .fai, and BED6' => [ $sizes =~ s/\n/\t6\t60\t61\n/gr, $clean =~ s/\n/\ta b\t0\t+\n/gr ],
    'bgzip'            => [ $sizes, join q{}, map { gzipped($_) } unpack '(a5000)* a0', $clean ],
);

sub gzipped ($text) {
    gzip( \$text => \my $packed );
    return $packed;
}
is_deeply coverage( $forms{$_}->@*, '--bedgraph' ), expected( 0, 1 ), $_ for sort keys %forms;

my $edge = 1 << 25;
my $long = table( ( [ X => $edge - 3, $edge + 2**20 + 3 ] ) x 256, [ X => 5, $edge - 2 ] );
is_deeply coverage( "X\t40000000\n", $long, '--bedgraph' ),
    [
    0,
    table(
        [ X => 5,         $edge - 3,         1 ],
        [ X => $edge - 3, $edge - 2,         257 ],
        [ X => $edge - 2, $edge + 2**20 + 3, 256 ]
    )
    ],
    'runs go on across windows';

my $split   = '#' x ( 2**20 - 1 ) . "\r\n";    # a block ends within a CRLF
my @refused = (
    [ $sizes,         "#\n\nchrX 1 2\n", q{reads.bed line 3: sizes has no chromosome 'chrX'} ],
    [ $sizes,         "${split}X 1 701", 'reads.bed line 2: the end is 701, but X has 700 bases' ],
    [ $sizes,         "X 5 4\n",         'reads.bed line 1: the start, 5, is after the end, 4' ],
    [ $sizes,         "X -1 4\n",        q{reads.bed line 1: the start is '-1'} ],
    [ $sizes,         "X 1 1e+02\n",     q{reads.bed line 1: the end is '1e+02'} ],
    [ $sizes,         "X 1 2\nX 1",      'reads.bed line 2: the end is missing' ],
    [ $sizes,         "X\t0\t\n",        'reads.bed line 1: the end is missing' ],
    [ $sizes,         "X\t1\t\t2\n",     'reads.bed line 1: one of the first three fields is empty' ],
    [ $sizes,         "X 0 1\xA0000\n",  "reads.bed line 1: the end is '1\xA0000'" ],
    [ "X\t\n",        $clean,            'sizes line 1: the length is missing' ],
    [ $sizes,         "X\0 \0",          'reads.bed is not ASCII or UTF-8 text' ],
    [ $sizes,         substr( gzipped($clean), 0, 200 ), 'reads.bed: unexpected end' ],
    [ "X 7\nX 8\n",   $clean,                            'sizes line 2: X is listed twice' ],
    [ "chrom size\n", $clean,                            q{sizes line 1: the length is 'size'} ],
    [ "\n",           $clean,                            'sizes lists no chromosome' ],
);
for my $case (@refused) {
    my ( $status, $output ) = coverage( @$case[ 0, 1 ] )->@*;
    like $status && $output, qr/\A\Q$case->[2]\E.*\n\z/, "refused: $case->[2]";
}

done_testing;
