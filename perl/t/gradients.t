use v5.36;

use lib 't/lib';

use Checks   qw(error_of refuses);
use LongAxis qw(array is_recording live_bytes no_grad ones);
use Test::More;

sub variable (@values) { return array( \@values, dtype => 'float64' )->track }

subtest 'gradients come as a list' => sub {
    my ( $x, $y ) = ( variable( 1, 2, 3 ), variable(10) );
    my @slopes = ( $x * $x * $y )->sum->grad( [ $x, $y ] );
    is_deeply [ map { $_->to_list } @slopes ], [ [ 20, 40, 60 ], [14] ], '2xy, and the sum of x^2';
    my $weighted = ( $x * $x->detach )->grad( [$x], cotangent => [ 1, 0, -1 ] );
    is_deeply $weighted->to_list, [ 1, 0, -3 ], 'a constant, and weights';
    refuses { ones(1)->grad( [$x] ) } 'invalid argument', 'grad: y is not tracked';
};

subtest 'no_grad' => sub {
    my $x = variable(1);
    ok $x->is_tracked && ( $x + 1 )->is_tracked, 'results are tracked';
    my $inside = no_grad {
        no_grad {};
        $x + 1;
    };
    ok !$inside->is_tracked, '... but not inside, even after an inner block';
    is_deeply [ no_grad { ( wantarray, 2 ) } ], [ 1, 2 ], "the block has its caller's context";
    my $error = error_of {
        no_grad { die "mine\n" }
    };
    is_deeply [ $error, is_recording() ], [ "mine\n", !!1 ], 'dying ends it';
};

subtest 'changes in place' => sub {
    my $w = variable( 8, -16 );
    for ( 1 .. 3 ) {
        my $slope = ( $w * $w )->sum->grad( [$w] );
        no_grad { $w -= $slope / 4 };
    }
    is_deeply $w->to_list, [ 1, -2 ], 'each step of descent halves w';

    my $total = array( 0, dtype => 'float64' );
    $total += $_ * $w->sum for 1 .. 3;
    is_deeply $total->grad( [$w] )->to_list, [ 6, 6 ], '+= is recorded';

    my $square = $w * $w;
    $w->set( 0, 5 );
    refuses { $square->grad( [$w] ) } 'invalid argument', 'changed in place';
};

subtest 'a long chain' => sub {
    my $x      = variable(1);
    my $before = live_bytes();
    my $y      = $x;
    $y = $y * $x for 1 .. 20_000;
    is $y->grad( [$x] )->item, 20_001, 'has a gradient';
    cmp_ok live_bytes(), '>', $before + 20_000, '... for which it keeps arrays';
    undef $y;
    is live_bytes(), $before, '... until its end is dropped';
};

done_testing;
