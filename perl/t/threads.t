use v5.36;

use Config;
use if $Config{useithreads}, 'threads';

use LongAxis qw(arange is_recording live_bytes no_grad);
use Test::More;

plan skip_all => 'this perl has no threads' if !$Config{useithreads};

my $n      = 1 << 20;
my $total  = $n * ( $n - 1 ) / 2;
my $before = live_bytes();
my $x      = arange($n);

my @threads = map {
    threads->create( sub { $x->sum->item } )
} 1 .. 4;
is_deeply [ map { $_->join } @threads ], [ ($total) x 4 ], 'threads use an array that they inherit';
is $x->sum->item, $total, 'it is still there when they have ended';

threads->create( sub { $x->set( 0, 5 ); return } )->join;
is $x->at(0),                                       5,              'they share its elements';
is threads->create( sub { $x * 2 } )->join->at(-1), 2 * ( $n - 1 ), 'a thread returns an array';

my $heir = threads->create( sub { threads->yield; $x->at(-1) } );
undef $x;
is $heir->join, $n - 1, "an array outlives its maker's reference";
undef @threads;
undef $heir;
is live_bytes(), $before, 'and is freed in the end';

my $count = 123_203;
my $small = threads->create( { stack_size => 256 << 10 },
    sub { arange( $count, 0, -1, dtype => 'float64' )->sort->cumsum->at(-1) } );
is $small->join, $count * ( $count + 1 ) / 2, 'sort and cumsum fit a small stack';

my $variable = arange(0.5)->track;
ok !threads->create( sub { $variable->is_tracked } )->join, 'an inherited array is not tracked';
no_grad {
    ok threads->create( sub { is_recording() } )->join, "no_grad is one thread's";
    ok !is_recording(),                                 '... and outlasts a join';
};

done_testing;
