use v5.36;

use lib 't/lib';

use Checks   qw(error_of refuses run_perl);
use LongAxis qw(array live_bytes no_grad ones slice zeros);
use Test::More;

## no critic (ProhibitMismatchedOperators)
sub matrix () { return array( [ [ 1, 2 ], [ 3, 4 ] ] ) }

subtest 'a slice changes as a Perl number does' => sub {
    my @changes = ( 'X++', '++X', 'X--', '--X', map { "X $_= 3" } qw(+ - * / % ** & | ^ << >>) );
    for my $change (@changes) {
        my $dtype = $change =~ m{/} ? 'float64' : 'int64';
        for my $call ( '$x->slice("1:3")', 'slice( $x, "1:3" )' ) {
            my @numbers = ( 5, 6, 21, 8 );
            my $x       = array( \@numbers, dtype => $dtype );
            my $code = join q{;}, map { $change =~ s/X/$_/r } $call, '$numbers[1]', '$numbers[2]';
            eval "$code; 1" or fail $@;    ## no critic (ProhibitStringyEval)
            is_deeply $x->to_list, \@numbers, $code;
        }
    }
};

subtest 'each kind of view writes through' => sub {
    my @cases = (
        [ slice            => [ 1, '::-1' ], [ 7,   8 ],   [ 1, 2, 8, 7 ] ],
        [ diagonal         => [],            [ 7,   8 ],   [ 7, 2, 3, 8 ] ],
        [ transpose        => [],            [ 7,   8 ],   [ 7, 7, 8, 8 ] ],
        [ matrix_transpose => [],            [ 7,   8 ],   [ 7, 7, 8, 8 ] ],
        [ moveaxis         => [ 0, 1 ],      [ 7,   8 ],   [ 7, 7, 8, 8 ] ],
        [ flip             => [],            [ 7,   8 ],   [ 8, 7, 8, 7 ] ],
        [ expand_dims      => [2],           [ [7], [8] ], [ 7, 8, 7, 8 ] ],
        [ squeeze          => [],            [ 7,   8 ],   [ 7, 8, 7, 8 ] ],
        [ detach           => [],            [ 7,   8 ],   [ 7, 8, 7, 8 ] ],
        [ reshape          => [4],           [ 5, 6, 7, 8 ], [ 5, 6, 7, 8 ] ],
        [ ravel            => [],            [ 5, 6, 7, 8 ], [ 5, 6, 7, 8 ] ],
    );
    for my $case (@cases) {
        my ( $name, $arguments, $values, $expected ) = @$case;
        my $m = matrix();
        $m->$name(@$arguments) .= $values;
        is_deeply $m->ravel->to_list, $expected, $name;
    }
    my $m = matrix();
    $m->transpose->slice(0)->slice(1) .= 9;
    ( $m->slice(0) += 1 ) *= 10;
    is_deeply $m->to_list, [ [ 20, 30 ], [ 9, 4 ] ], 'views and changes chain';
    $m->slice(q{:}) x= [ [ 0, 1 ], [ 1, 0 ] ];
    is_deeply $m->to_list, [ [ 30, 20 ], [ 4, 9 ] ], 'x=';

    my $deferred = ones( 1 << 18 ) + 1;
    $deferred->reshape( [ 2, -1 ] )->slice(0) += 1;
    $deferred->ravel += 1;
    is $deferred->sum->item, 3.5 * 2**18,                            'a view of a deferred result';
    is error_of { zeros( [ 0, 2 ] )->transpose->ravel += 1 }, undef, 'no elements';
};

subtest 'a write that would be lost dies' => sub {
    my $m      = matrix();
    my $before = live_bytes();
    my $advice = 'slice: = does not write to the elements of a view; use .=';
    for my $value ( 1, undef, [ 1, 2 ], ones(2), $m->slice(1), $m->slice( q{:}, 0 ) ) {
        refuses { $m->slice(0) = $value } 'invalid argument', $advice;
    }
    refuses { slice( $m, 0 ) = 1 } 'invalid argument', $advice;
    refuses { ( $m->slice(0), $m->slice(1) ) = ( 1, 2 ) } 'invalid argument', $advice;
    is error_of { $m->slice(0) = 1 }->line, __LINE__, "... at the caller's line";

    refuses { $m->transpose->ravel += 1 } 'invalid argument', 'ravel: the result is a copy';
    refuses { $m->reshape( 4, copy => 1 ) .= 0 } 'invalid argument',
        'reshape: the result is a copy';
    refuses { slice( [ 1, 2 ], 0 ) += 1 } 'invalid argument',     'slice: the result is a copy';
    refuses { $m->broadcast_to( [ 2, 2, 2 ] ) += 1 } 'read-only', 'read-only';
    like error_of { $m->take( [0] ) += 1 }, qr/non-lvalue .*take/, 'take';
    like error_of { $m->mask_select( $m > 1 ) .= 0 }, qr/non-lvalue .*mask_select/, 'a mask';
    my ( $status, $output ) = run_perl( '-MLongAxis=take', '-ce', 'take( $x, [0] ) += 1' );
    like $status && $output, qr/non-lvalue .*take/, 'as a function, it does not compile';

    is_deeply $m->to_list, [ [ 1, 2 ], [ 3, 4 ] ], 'nothing has changed';
    is live_bytes(), $before, '... and no view is left';
};

subtest 'an alias of a result is an ordinary scalar' => sub {
    my $m = matrix();
    for my $row ( $m->slice(0) ) {
        $row = $row * 2;
        is_deeply $row->to_list, [ 2, 4 ], 'in foreach';
    }
    is sub { $_[0] = 5 }
        ->( $m->transpose->ravel ), 5, 'as an argument';
    my $reference = \$m->slice(0);
    is $$reference = 5, 5, 'behind a reference';
    is_deeply [ $m->shape, $m->sum->item ], [ 2, 2, 10 ], 'the array is as it was';
};

subtest 'gradients' => sub {
    my $w = array( [ 0.5, 2 ] )->track;
    no_grad { $w->slice(0) += 1 };
    $w->detach *= 2;
    is_deeply( ( $w * $w )->sum->grad( [$w] )->to_list, [ 6, 8 ], 'a variable can be updated' );

    my $x    = zeros(3);
    my $part = $x->slice('1:') += 3 * $w;
    is_deeply $x->to_list, [ 0, 9, 12 ], 'tracked values are written';
    is_deeply $part->sum->grad( [$w] )->to_list, [ 3, 3 ], '... and the result is recorded';
};

done_testing;
