use v5.36;

use LongAxis qw(arange);
use POSIX    qw(_exit);
use Test::More;

LongAxis::set_thread_count(2);
my $n     = 1 << 22;
my $total = $n * ( $n - 1 ) / 2;
my $x     = arange($n);
is $x->sum->item, $total, 'a threaded sum';

for my $change ( 1 .. 3 ) {
    my $child = fork // die "fork: $!\n";
    if ( !$child ) {
        alarm 60;    # ends a child that hangs
        my $is_right = $x->set( 0, $change )->sum == $total + $change;
        undef $x;
        _exit( $is_right ? 0 : 1 );
    }
    waitpid $child, 0;
    is $?, 0, 'the same in a child';
}
is $x->sum->item, $total, "the children's writes were their own";

done_testing;
