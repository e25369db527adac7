use v5.36;

use lib 't/lib';

use Checks            qw(error_of refuses write_file);
use File::Temp        qw(tempdir);
use IO::Compress::Zip qw(zip);
use LongAxis          qw(:all);
use Storable          qw(dclone);
use Test::More;

my $folder = tempdir( CLEANUP => 1 );
my $m      = arange(24)->reshape( [ 4, 6 ] );

sub check_chunked ($path) {
    my $refusal = error_of { save( $path, $m, chunks => [ 2, 2 ] ) };
    plan skip_all => "$refusal" if ( $refusal // q{} ) =~ /plug-in/x;
    my $before = LongAxis::C::lx_decoded_chunks();
    my $mapped = load( $path, mode => 'map' );
    is_deeply $mapped->slice( ':', 5 )->to_list, [ 5, 11, 17, 23 ], 'a mapping is read';
    is LongAxis::C::lx_decoded_chunks() - $before, 2, '... by the chunks that are wanted';
    is_deeply dclone($mapped)->to_list, $m->to_list, 'Storable copies it';
    refuses { load( $path, mode => 'map_writable' ) } 'unsupported', 'writing';

    my $name = "caf\xE9 \x{65E5}";
    save_all( $path, { $name => $m }, chunks => [ 2, 3 ] );
    my %facts = ( name => $name, dtype => 'int64', shape => [ 4, 6 ], chunks => [ 2, 3 ] );
    is_deeply [ members($path) ], [ +{ %facts, missing => undef, refusal => undef } ], 'members';
    return;
}

subtest Zarr => \&check_chunked, "$folder/m.zarr";
subtest HDF5 => \&check_chunked, "$folder/m.h5";

subtest 'a member that cannot be read' => sub {
    my $header   = "{'descr': '<c8', 'fortran_order': False, 'shape': (0,)}\n";
    my $contents = "\x93NUMPY\1\0" . pack 'v/a', $header;
    zip( \$contents => "$folder/complex.npz", Name => 'z.npy' );
    my ($member) = members("$folder/complex.npz");
    like delete $member->{refusal}, qr/complex/x, 'it says why';
    is_deeply [ grep {defined} values %$member ], ['z'], '... and has only a name';
};

subtest PLINK => sub {
    write_file( "$folder/g.fam", "f ann 0 0 2 -9\nf bob 0 0 1 -9\n" );
    write_file( "$folder/g.bim", "1 rs1 0 10 A G\n1 rs2 0 20 C T\n" );
    my $path = write_file( "$folder/g.bed", pack 'C*', 0x6c, 0x1b, 1, 0b10_00, 0b11_01 );
    is_deeply load( $path, mode => 'map' )->to_list, [ [ 2, -1 ], [ 1, 0 ] ], 'counts';
    is members($path)->[0]{missing}, -1, 'the code for a missing one';
    is_deeply [ map { scalar load_labels( $path, $_ ) } 0, 1 ], [ [qw(ann bob)], [qw(rs1 rs2)] ],
        'ids';
    refuses { load( $path, header => 0 ) } 'unsupported', 'header is only for text';
};

subtest text => sub {
    my $path    = write_file( "$folder/t.txt", "9\n0|1|2\n7|1,5|?\n8|3|4\n" );
    my %layout  = ( skip_lines => 1, separator => q{|}, header => 1, row_names => 1 );
    my %reading = ( %layout, decimal => q{,}, missing_words => [q{?}], dtype => 'float32' );
    my $table   = load( $path, %reading );
    is join( q{ }, $table->dtype, map {@$_} $table->to_list->@* ), 'float32 1.5 NaN 3 4', 'options';
    is_deeply [ load_labels( $path, 1, %reading, columns => [1] ) ], [2], 'columns by position';

    $path = "$folder/t.csv";
    my @rows = ( "\x{65E5}", "caf\xE9" );
    save( $path, $m->slice( ':2', ':2' ), row_names => \@rows, column_names => [qw(a b)] );
    is_deeply [ load_labels( $path, 0 ) ], \@rows, 'names are characters';
    is_deeply load( $path, named_columns => ['b'] )->to_list, [ [1], [7] ], 'columns by name';
    refuses { load( $path, named_columns => [undef] ) } 'invalid argument', 'named_columns is undef';
    refuses { members( $path, sep => q{,} ) } 'invalid argument', 'separator';
};

done_testing;
