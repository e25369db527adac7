use v5.36;

use lib 't/lib';

use Checks     qw(header_of refuses run_perl);
use File::Temp ();
use LongAxis   qw(arange array load zeros);
use Storable   qw(dclone nfreeze thaw);
use Test::More;

sub facts ($x) { return [ $x->dtype, [ $x->shape ], $x->to_list ] }

for my $x (
    array( ~0 ),
    zeros( [ 2, 0 ] ),
    arange( 6, dtype => 'bfloat16' )->reshape( [ 2, 3 ] )->transpose
    )
{
    is_deeply facts( thaw( nfreeze($x) ) ), facts($x), 'an array of ' . $x->dtype . ' survives';
}

my $x     = array( [ 1, 2 ] );
my $clone = dclone( { first => $x, again => $x } );
$clone->{first} += 10;
is_deeply $clone->{again}->to_list, [ 11, 12 ], 'two references to one array stay so';
is_deeply $x->to_list,              [ 1,  2 ],  'a clone has its own elements';

my $long = zeros( 2**24 + 3, dtype => 'uint8' )->set( 1, 5 )->set( -1, 7 );
is_deeply dclone($long)->nonzero->to_list, [ [ 1, 2**24 + 2 ] ], 'pieces are joined in order';

for my $record ( ~0, '7 logical' ) {
    my $text = "{'descr':'<u8','fortran_order':False,'shape':(0,)} # longaxis.missing: $record";
    my $file = File::Temp->new;
    print {$file} pack 'a8 v/a', "\x93NUMPY\1", $text;
    close $file;
    like header_of( dclone( load("$file") ) ), qr/missing: $record *$/, "the code $record survives";
}

my @thaw = ( '-MStorable=thaw', '-e', 'print thaw(pack "H*", shift)->sum' );
is_deeply [ run_perl( @thaw, unpack 'H*', nfreeze($x) ) ], [ 0, 3 ],
    'a process that has not loaded LongAxis gets a working array';

refuses { thaw( nfreeze($x) =~ s/int64 2/int64 3/r ) } 'format error', 'holds 2 elements of 3';
refuses { nfreeze( zeros(1)->broadcast_to( 1 << 44 ) ) } 'out of memory', 'the image would take';

done_testing;
