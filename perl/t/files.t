use v5.36;

use lib 't/lib';

use Checks                qw(error_of refuses write_file);
use File::Temp            qw(tempdir);
use IO::Uncompress::Unzip qw(unzip);
use LongAxis              qw(:all);
use Test::More;

my $folder = tempdir( CLEANUP => 1 );
my $rows   = [ [ 1, 2, 3 ], [ 4, 5, 6 ] ];
my $m      = array( $rows, dtype => 'int16' );
my $packed = pack 's<*', 1 .. 6;

sub read_file ($path) {
    open my $file, '<:raw', $path or die "$path: $!\n";
    my $bytes = do { local $/ = undef; <$file> };
    close $file or die "$path: $!\n";
    return $bytes;
}

subtest 'one array' => sub {
    my $header = "{'descr': '<i2', 'fortran_order': True, 'shape': (2, 3), }\n";
    my $path   = write_file( "$folder/given.npy", "\x93NUMPY\1\0" . pack( 'v/a', $header ) . $packed );
    is_deeply load($path)->to_list, [ [ 1, 3, 5 ], [ 2, 4, 6 ] ], 'a file made from the format';

    for my $name ( "a b \x{65E5}\x{672C}.npy", "\xE9.npz", 'm.safetensors' ) {
        save( "$folder/$name", $m );
        ok -s "$folder/$name", "the path is the one that Perl's own calls see";
        is_deeply load("$folder/$name")->to_list, $rows, '... and the array comes back';
    }
    my $object = File::Temp->new( DIR => $folder );
    save( $object, $m );
    is substr( read_file("$object"), -12 ), $packed, 'a path may be an object';
};

subtest 'mapping' => sub {
    my $path = "$folder/mapped.npy";
    my $new  = create_file( $path, [ 2, 3 ], dtype => 'int16' );
    $m->copy( out => $new )->flush;
    is substr( read_file($path), -12 ), $packed, 'a created file is written through its array';

    my $mapped = load( $path, mode => 'map' );
    load( $path, mode => 'map_writable' )->set( [ 0, 0 ], 9 );
    load($path)->set( [ 0, 0 ], 8 );
    is $mapped->at( 0, 0 ), 9, 'writes reach the file from a writable mapping alone';
    refuses { $mapped += 1 } 'read-only', 'read-only';
};

subtest 'many arrays' => sub {
    my $name = "caf\xE9 \x{65E5}";
    for my $path ( "$folder/many.npz", "$folder/many.safetensors" ) {
        save_all( $path, [ z => $m, $name => arange(3) ] );
        my @pairs = load_all($path);
        is_deeply [ map { ref ? $_->to_list : $_ } @pairs ], [ z => $rows, $name => [ 0, 1, 2 ] ],
            'names and their order survive';
        is load( $path, member => $name )->size, 3, 'one is picked by name';
        refuses { load( $path, member => 'absent' ) } 'invalid argument', 'absent';
    }
    ok load_all( "$folder/many.safetensors", mode => 'map' )->{z}->is_read_only, 'all are mapped';

    my $path = "$folder/small.npz";
    save_all( $path, { m => $m, zeros => zeros(100_000) }, compress => 1 );
    cmp_ok -s $path, '<', 8000, 'compress';
    unzip( $path => \my $member, Name => 'm.npy' );
    is substr( $member, -12 ), $packed, '... makes a zip file that Perl reads';
    save( $path, zeros(100_000), compress => 1 );
    cmp_ok -s $path, '<', 8000, '... and works for one array';
    refuses { save_all( $path, [$m] ) } 'invalid argument', 'name => array pairs';
    refuses { save_all( $path, { m => 1 } ) } 'invalid argument', '"m" is 1, but must be an array';
};

subtest 'replacing' => sub {
    my $path = "$folder/kept.npy";
    save( $path, $m );
    refuses { create_file( $path, [2] ) } 'I/O error', 'overwrite';
    is_deeply load($path)->to_list, $rows, 'a file is not created over';
    my $new = create_file( $path, [2], overwrite => 1 );
    refuses { save( $path, $m ) } 'I/O error', 'mapped for writing';
    save( $path, $new );
    $new->set( [0], 7 );
    is_deeply load($path)->to_list, [ 7, 0 ], 'a mapping that is saved to its file stays on it';
};

subtest 'metadata' => sub {
    my $path     = "$folder/model.safetensors";
    my %metadata = ( format => 'pt', "caf\xE9" => "\x{65E5}", epoch => 3 );
    save( $path, $m, metadata => \%metadata );
    save_all( $path, [ load_all($path) ] );
    is_deeply scalar load_metadata($path), \%metadata, 'it is read and written back';
    save_all( $path, [ load_all($path) ], metadata => {} );
    is_deeply [ load_metadata($path) ], [], '... unless it is cleared';
    refuses { save( $path, $m, metadata => 'pt' ) } 'invalid argument', 'key => value pairs';
};

subtest 'raw' => sub {
    my $path = write_file( "$folder/raw", "head$packed" );
    is_deeply load_raw( $path, 'int16', offset => 4 )->to_list, [ 1 .. 6 ],
        'all that is left';
    my %layout = ( offset => 4, shape => [ 2, -1 ], order => 'column_major' );
    is_deeply load_raw( $path, 'int16', %layout, mode => 'map' )->to_list,
        [ [ 1, 3, 5 ], [ 2, 4, 6 ] ], 'a layout';
    is load_raw( $path, 'int16', big_endian => 1 )->at(0), unpack( 's>', 'he' ),
        'the other byte order';
    refuses { load_raw( $path, undef ) } 'invalid argument', 'dtype is undef';
};

subtest 'refusals' => sub {
    save( "$folder/whole.npy", $m );
    my $cut = write_file( "$folder/cut.npy", substr read_file("$folder/whole.npy"), 0, -1 );
    refuses { load($cut) } 'format error', $cut;
    for my $name ( 'absent', "\x{65E5}\x{672C}", "\xE6\x97\xA5", "\xE9" ) {
        my $path = "$folder/$name";
        like error_of { load($path) }, qr/\Q'$path'/, 'a message quotes the path as it was given';
    }
    refuses { load("$folder/absent") } 'I/O error',    'No such file';
    refuses { load("$cut\0.npy") } 'invalid argument', 'free of NULs';
    refuses { load(undef) } 'invalid argument',        'path is undef';
    refuses { load( $cut, mode => 'r' ) } 'invalid argument', 'one of copy, map, map_writable';
    refuses { save( $m, $cut ) } 'invalid argument', 'path is an array';
};

subtest 'spilling' => sub {
    set_memory_limit( 16 << 20 );
    set_spill_directory($folder);
    is spill_directory(), $folder, 'the folder can be read back';
    my $totals = ones( 1 << 22 )->cumsum;
    is $totals->at(-1), 1 << 22, 'arrays past the budget work';
    cmp_ok live_bytes(), '<', 1 << 20, '... and do not count';
    set_spill_directory(undef);
    is_deeply [ spill_directory() ], [undef], 'with none, it is undef';
    refuses { ones( 1 << 22 ) } 'out of memory', 16 << 20;
};

done_testing;
