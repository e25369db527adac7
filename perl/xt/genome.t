use v5.36;

use lib 't/lib';

use Checks     qw(write_file);
use File::Temp ();
use LongAxis   qw(memory_limit);
use Test::More;

plan skip_all => 'this case needs 4 GiB of memory' if memory_limit() < 4 << 30;

my $folder = File::Temp->newdir;
my $sizes  = write_file( "$folder/sizes",     "long\t3000000000\nshort\t100000000\n" );
my $bed    = write_file( "$folder/reads.bed", <<~'END' . "short 0 7\n" x 300 );
    short 99999990 100000000
    long 2147483640 2147483650
    long 2147483648 2147483660
    long 2999999000 3000000000
    END

# The kernel counts all private memory against ulimit -d, touched or not, and so each thread's stack.
local $ENV{LONGAXIS_NUM_THREADS} = 2;
my @limited = ( 'sh', '-c', 'ulimit -d 4194304 && exec "$@"', 'sh', $^X, map { "-I$_" } @INC );
open my $pipe, '-|', @limited, 'examples/bed_coverage.pl', '--bedgraph', '--genome', $sizes, $bed
    or die "sh: $!\n";
my $output = do { local $/ = undef; <$pipe> };
ok close($pipe), 'a genome of 3.1e9 bases fits in 4 GiB';
is $output, <<~'END' =~ tr/ /\t/r, '... and its depths are right past 2^31, and past 255';
    long 2147483640 2147483648 1
    long 2147483648 2147483650 2
    long 2147483650 2147483660 1
    long 2999999000 3000000000 1
    short 0 7 300
    short 99999990 100000000 1
    END

done_testing;
