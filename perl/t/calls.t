use v5.36;

use lib 't/lib';

use Checks    qw(error_of refuses run_perl);
use LongAxis  qw(:all);
use Sub::Util qw(subname);
use Test::More;

my $m = arange(6)->reshape( [ 2, 3 ] );

subtest 'arguments' => sub {
    is_deeply arange( 2, 9, 3 )->to_list, [ 2, 5, 8 ], 'leading numbers need no names';
    is arange( 2, 4, dtype => 'int8' )->dtype, 'int8', '... and names may follow';
    is sum( $m, axis => undef )->item,         15,     'undef is none';
    is_deeply $m->sum( axis => -1, keepdims => 'yes' )->to_list, [ [3], [12] ], "truth is Perl's";
    is_deeply scalar( $m->topk(1) )->to_list, [ [2], [5] ], 'scalar context gives the first result';
    is $_->( 1, dtype => 'int8', dtype => 'int16' )->dtype, 'int16', 'the last of two options wins'
        for \&zeros, \&array;
    is $m->take( [] )->size, 0, 'no indices are still integers';

    my $out = zeros( 3, dtype => 'int64' );
    $m->sum( axis => 0, out => $out );
    is_deeply $out->to_list, [ 3, 5, 7 ], 'out is written';

    refuses { $m->topk } 'invalid argument', 'topk: k is missing';
    refuses { $m->sum( axes => 0 ) } 'invalid argument',
        "'axes' is not the name of an option; those are axis,";
    refuses { $m->sum(0) } 'invalid argument',      "'0' is not the name of an option";
    refuses { $m->sum('axis') } 'invalid argument', 'the option axis has no value';
    refuses { $m->broadcast_to( 2, 3 ) } 'invalid argument', 'a shape go in brackets';
    refuses { $m->astype( 'int8', 3 ) } 'invalid argument',  "'3' is not the name of an option";
    refuses { $m->slice( [0], 3 ) } 'invalid argument', "'3' is one argument too many";
    refuses { array( 1, type => 'int8' ) } 'invalid argument',
        "'type' is not the name of an option";
    refuses { arange( 1, 5, stop => 6 ) } 'invalid argument', 'stop is given twice';
    refuses { zeros( 1, dtype => 'double' ) } 'invalid argument',
        'dtype is "double", but must be one of bool,';
    refuses { zeros( 1, order => undef ) } 'invalid argument',  'order is undef';
    refuses { zeros( 1, device => 'gpu' ) } 'invalid argument', 'device is "gpu"';
    refuses { zeros( 1, device => 'cuda:99' ) } 'device error', 'cuda:99';
    refuses { $m->sum( out => [0] ) } 'invalid argument', 'out is a list, but must be an array';
    refuses { assign( [1], [], 0 ) } 'invalid argument', 'x is a list, but must be an array';
};

subtest 'lists and choices' => sub {
    is_deeply [ map { $_->item } arange(1000)->unstack ], [ 0 .. 999 ],
        'a result may be a long list';
    is_deeply [ zeros(0)->unstack ], [], '... or an empty one';
    is_deeply [ map { $_->size } zeros( 300, dtype => 'int8' )->split( [200] ) ], [ 200, 100 ],
        'positions do not take the dtype of the array';
    is $m->index_select( [ [], [] ] )->size, 0, 'no coordinates are still integers';
    is_deeply $m->slice(0)->pad( 1, mode => 'edge' )->to_list, [ 0, 0, 1, 2, 2 ],
        'a choice is a word';
    refuses { $m->pad( 1, mode => 1 ) } 'invalid argument',
        'mode is 1, but must be one of constant, edge,';
};

subtest 'subscripts' => sub {
    is_deeply $m->slice( 1, '::-1' )->to_list,   [ 5, 4, 3 ], 'an index and a range';
    is_deeply $m->slice( '...', '-1' )->to_list, [ 2, 5 ],    'an ellipsis';
    is_deeply [ $m->slice( [ 'newaxis', q{:}, '1:2' ] )->shape ], [ 1, 2, 1 ], 'a new axis';
    is_deeply $m->slice->to_list,                                 $m->to_list, 'none';
    is $m->at( 1, -1 ),    5, 'at';
    is $m->at( [ 1, 0 ] ), 3, '... with a list';
    is_deeply $m->copy->set( 0, 1, 7 )->set( [ 1, 0 ], 8 )->to_list, [ [ 0, 7, 2 ], [ 8, 4, 5 ] ],
        'set takes indices as at does';
    refuses { $m->set } 'invalid argument', 'set: value is missing';
    refuses { $m->slice($_) } 'invalid argument', qq{index[0] is "$_"}
        for '1:2:3:4', '1.5:', '0,1', q{};
    refuses { $m->slice(undef) } 'invalid argument',  'index[0] is undef';
    refuses { $m->delete('a:b') } 'invalid argument', 'where is "a:b"';
};

subtest 'descriptions' => sub {
    my $t = $m->transpose;
    is_deeply [ $t->rank, $t->size, $t->dtype, $t->device, $t->shape, $t->strides ],
        [ 2, 6, 'int64', 'cpu', 3, 2, 1, 3 ], 'a transposed array';
    ok !$t->is_read_only, 'it may be written';
    my $repeated = $m->broadcast_to( [ 2, 2, 3 ] );
    ok $repeated->is_read_only, 'a broadcast may not';
    refuses { $repeated->set( [ 0, 0, 0 ], 1 ) } 'read-only', 'read-only';
    refuses { $m->item } 'invalid argument', 'item: the array has 6 elements';
};

subtest 'errors point at the caller' => sub {
    my $line  = __LINE__ + 1;
    my @calls = ( sub { $m->at( 2, 0 ) }, sub { $m + undef }, sub { zeros() }, sub { !$m } );
    for my $error ( map { error_of \&$_ } @calls ) {
        is_deeply [ $error->file, $error->line ], [ __FILE__, $line ], $error->message;
        is "$error", $error->message . ' at ' . __FILE__ . " line $line.\n", '... also as a string';
    }
    refuses { zeros( 1 << 50 ) } 'out of memory', 'zeros: ';
    refuses { $m->at( 2, 0 ) } 'out of range', 'at: ';
    refuses { from_packed( 'ab', 'int8', shape => 3 ) } 'invalid argument',
        'from_packed: ';
};

subtest 'names' => sub {
    ok !main->can($_), ":all leaves $_ alone"
        for qw(abs atan2 cos delete exp log sin sort split sqrt);
    refuses { LongAxis->import('sort') } 'invalid argument', 'sort is a Perl builtin';
    is_deeply [ run_perl( '-we', 'use LongAxis ":all"' ) ], [ 0, q{} ],
        'no operator replaces a sub of the module';

    my @methods = grep { /\A\w/ && $m->can($_) } keys %LongAxis::Array::;
    my @strays  = grep { subname( $m->can($_) ) !~ /\ALongAxis::(?:Array::)?$_\z/ } @methods;
    is "@strays", q{}, 'what the class imports is not a method';

    my $larger_table = <<~'END';
        BEGIN {
            require LongAxis::Operators;
            my @table = LongAxis::Operators::table();
            push @table, map { +{ %{ $table[0] }, name => $_, is_method => 1 } }
                qw(defined grep join keys length map push ref require reverse split y);
            no warnings 'redefine';
            *LongAxis::Operators::table = sub { @table };
        }
        use LongAxis ':all';
        use Storable 'dclone';
        print join '+', reverse dclone( array( [ 1, 2 ] ) )->to_list->@*, LongAxis->can('join') && 3;
        END
    is_deeply [ run_perl( '-we', $larger_table ) ], [ 0, '3+2+1' ],
        'operators may be named like builtins';
};

subtest 'settings' => sub {
    my $before = live_bytes();
    my $held   = zeros( 1 << 20 );
    is int( ( live_bytes() - $before ) / 1024 ), 8 << 10, 'an array counts to the KiB';
    undef $held;
    is live_bytes(), $before, '... until it is dropped';

    my $limit = memory_limit();
    set_memory_limit( 64 << 20 );
    is scalar( grep { ones( 16 << 20, dtype => 'uint8' )->at(-1) } 1 .. 64 ), 64,
        'arrays are freed in time for a tight budget';
    set_memory_limit($limit);

    set_thread_count(3);
    is thread_count(), 3, 'threads';
    my @draws;
    for my $seed ( 7, 7, ~0 ) {
        seed($seed);
        push @draws, uniform(4)->to_packed;
    }
    ok $draws[0] eq $draws[1] && $draws[0] ne $draws[2], 'the seed decides the stream';
    is device_count('cpu'),                   1,              'there is one CPU device';
    is device_describe('cpu')->{total_bytes}, memory_limit(), '... whose memory is the budget';
    is error_of { synchronize('cpu') },       undef,          '... and which can be waited for';
    is device_stream('cpu'),                  0,              '... though it has no stream';
    like simd_target(),     qr/\A(?:avx512|avx2|neon|baseline)\z/, 'the SIMD target';
    like library_version(), qr/\A1[.]\d+[.]\d+\z/,                 'the version';
};

done_testing;
