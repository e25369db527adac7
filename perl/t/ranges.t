use v5.36;

use lib 't/lib';

use Checks       qw(refuses);
use LongAxis     qw(arange array ones range);
use Math::BigInt ();
use Test::More;

my $x = arange(6);

subtest 'a range picks positions' => sub {
    is_deeply $x->slice( range( 1, 3 ) )->to_list,             [ 1, 2 ],           'up to its stop';
    is_deeply $x->slice( range( 1, 99, 2 ) )->to_list,         [ 1, 3, 5 ],        'by steps';
    is_deeply $x->slice( range( -2, undef ) )->to_list,        [ 4, 5 ],           'to the end';
    is_deeply $x->slice( range( undef, undef, -1 ) )->to_list, [ reverse 0 .. 5 ], 'backwards';
    is $x->slice( range( undef, undef ) )->size, 6, 'all';
    is $x->slice( range( 2,     0 ) )->size,     0, 'none';
    is_deeply $x->slice( range( array(4), $x->size ) )->to_list, [ 4, 5 ], 'from an array';
};

subtest 'every operator that takes a range takes this' => sub {
    is_deeply $x->delete( range( 1, 5 ) )->to_list, [ 0, 5 ], 'delete';
    is_deeply $x->insert( range( 0, 2 ), [ 8, 9 ] )->to_list, [ 8, 0, 9, 1 .. 5 ], 'insert';
    my $m = $x->copy->reshape( [ 2, 3 ] );
    $m->assign( [ 0, range( 1, 3 ) ], 9 );
    $m->assign( range( 1, 2 ),        7 );
    is_deeply $m->to_list, [ [ 0, 9, 9 ], [ 7, 7, 7 ] ], 'assign';
};

subtest 'bounds are exact' => sub {
    my $long = ones( 1, dtype => 'int8' )->broadcast_to( 1 << 62 );
    for my $stop (
        2**32 + 1,
        2**52 + 1,
        ( 1 << 53 ) + 1,
        '9007199254740993', Math::BigInt->new(2)**61 + 1
        )
    {
        my $digits = ref $stop ? "$stop" : sprintf '%d', $stop;
        is $long->slice( range( 0, $stop ) )->size, $digits, "up to $digits";
    }
    refuses { range( 0, 2**53 + 1 ) } 'overflow', 'range: stop is about 9007199254740992';
    refuses { range( 1.5, 2 ) } 'invalid argument', 'range: start is 1.5';
    refuses { range( 0, 2, q{} ) } 'invalid argument', 'range: step is ""';
    refuses { $x->slice( range( 0, 2, 0 ) ) } 'invalid argument', 'step';
};

subtest 'a list is not a range' => sub {
    my $m = arange(8)->reshape( [ 2, 4 ] );
    is $m->slice( [ 1, 3 ] )->to_list, 7, 'it has a subscript for each axis';
    refuses { $m->slice(@$_) } 'invalid argument', 'range($start, $stop)'
        for [ 0, [ 1, 3 ] ], [ [ [ 1, 3 ] ] ], [ [ 0, 1 ], [ 1, 3 ] ];
};

done_testing;
