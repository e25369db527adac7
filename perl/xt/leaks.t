use v5.36;

use lib 't/lib';

use Checks   qw(error_of);
use LongAxis qw(arange array concat from_dlpack from_packed live_bytes load zeros);
use POSIX    qw(sysconf _SC_PAGESIZE);
use Storable qw(dclone);
use Test::More;

# Not the resident bytes, which grow when the kernel merges pages into huge ones.
sub data_bytes () {
    open my $file, '<', '/proc/self/statm' or die "statm: $!\n";
    my $pages = ( split q{ }, <$file> )[5];
    close $file or die "statm: $!\n";
    return $pages * sysconf(_SC_PAGESIZE);
}

my $x    = arange(6);
my @good = (
    sub { $x + 1 },
    sub { $x->split(2) },
    sub { $x->slice('1:')->to_list },
    sub { $x->set( '0', '0' )->at(0) },
    sub { array( [ [1], [2.5] ], dtype => 'float16' ) },
    sub { concat( [ $x, [1] ] ) },
    sub { from_packed( $x->to_packed, 'int64' ) },
    sub { from_dlpack( $x->to_dlpack ) },
    sub { dclone($x) },
    sub { "$x" },
);
my @bad = (
    sub { $x->at(6) },
    sub { $x->add('abc') },
    sub { $x->sum( axes => 0 ) },
    sub { $x->take( [9] ) },
    sub { $x->slice( 0, 'a:b' ) },
    sub { $x->to_packed( offset => 5, count => 2 ) },
    sub { $x->write_packed("\x{263A}") },
    sub { array( [ [1], [] ], dtype => 'int8' ) },
    sub { zeros( 1, dtype => 'double' ) },
    sub { load(q{}) },
);

sub failures_in ($rounds) {
    my $failures = 0;
    for ( 1 .. $rounds ) {
        $_->() for @good;
        $failures += grep { error_of \&$_ } @bad;
    }
    return $failures;
}

failures_in(1000);
my ( $live, $data ) = ( live_bytes(), data_bytes() );
my $rounds = 20_000;
is failures_in($rounds), $rounds * @bad, 'every bad call fails';
is live_bytes(),         $live,   'no array is left';

# The least that one of these could leak is a scalar of 24 bytes a round. In all, that passes the
# bound by more than the 128 KiB that malloc keeps in hand.
cmp_ok data_bytes() - $data, '<', 8 * $rounds, 'nor is anything else';

done_testing;
