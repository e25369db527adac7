use v5.36;

use lib 't/lib';

use Checks     qw(run_perl);
use File::Temp ();
use LongAxis   qw(arange load_raw memory_limit zeros);
use Test::More;

plan skip_all => 'these cases need 5 GiB of memory' if memory_limit() < 5 << 30;

my $n   = 2**32 + 9;
my $far = 2**32 + 5;

subtest 'an array filled by position' => sub {
    my $rows = zeros( [ int( $n / 251 ) + 1, 251 ], dtype => 'uint8' );
    $rows .= arange( 251, dtype => 'uint8' );
    my $x = $rows->reshape(-1)->slice(":$n");
    is_deeply [ $x->size, $x->at($far), $x->at(5) ], [ 4_294_967_305, 128, 5 ], 'size and elements';
    is $x->to_packed( offset => $far ), pack( 'C*', 128 .. 131 ), 'packed elements';
    is_deeply $x->take( [ $far, 2**31 ] )->to_list, [ 128, 2**31 % 251 ], 'take';

    my $rest = $n % 251;
    is $x->sum->item, ( $n - $rest ) / 251 * ( 250 * 251 / 2 ) + $rest * ( $rest - 1 ) / 2, 'sum';
};

subtest 'answers past 2^32' => sub {
    my $x = zeros( $n, dtype => 'uint8' )->set( 7, 1 )->write_packed( "\2", offset => $far );
    $x->scatter_add( [ $far, 2**31 + 1, 2**31 + 1 ], 1 );
    is $x->argmax->item, $far, 'argmax';
    is_deeply [ map { $_->to_list } $x->topk(3) ], [ [ 3, 2, 1 ], [ $far, 2**31 + 1, 7 ] ], 'topk';

    my $packed = $x->to_packed;
    is_deeply [ length $packed, ord substr $packed, $far, 1 ], [ $n, 3 ], 'one string holds it all';
    undef $packed;
};

subtest 'a sparse file' => sub {
    my $file = File::Temp->new;
    seek $file, $far, 0 or die "$file: $!\n";
    print {$file} 'tail';
    close $file or die "$file: $!\n";
    my $mapped = load_raw( $file, 'uint8', mode => 'map' );
    is_deeply [ $mapped->size, $mapped->at($far) ], [ $n, ord 't' ], 'is mapped';
    is load_raw( $file, 'uint8', offset => $far )->to_packed, 'tail',
        'is read from an offset';
};

subtest 'the table of 16-mers' => sub {
    my $file = File::Temp->new;
    print {$file} ">last\n", 'T' x 18, 'N', 'T' x 16, "\n>other\nG", 'A' x 16;
    close $file or die "$file: $!\n";
    my @lines = ( 'T' x 16 . "\t4\n", 'A' x 16 . "\t1\n", 'G' . 'A' x 15 . "\t1\n" );
    is_deeply [ run_perl( 'examples/count_kmers.pl', "$file" ) ], [ 0, join q{}, @lines ],
        'reaches its first and last counters';
};

done_testing;
