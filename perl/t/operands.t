# Left operands that keep Perl from asking the array's overloads.
use v5.36;

use lib 't/lib';

use Checks   qw(error_of refuses);
use LongAxis qw(array subtract);
use Math::BigFloat;
use Math::BigInt;
use Math::BigRat;
use Test::More;
use Tie::Hash ();

package OtherNumber {
    use overload q{""} => sub (@) { 2 }, fallback => 1;
}

my $x            = array( [ 1, 2, 4 ] );
my $other_number = bless {}, 'OtherNumber';

subtest 'a big number on the left' => sub {
    for my $class (qw(Math::BigInt Math::BigFloat Math::BigRat)) {
        my $big = $class->new(8);
        for my $operator (qw(+ - * / % ** & | ^ << >> == != < <= > >= += *=)) {
            my $code  = "sub (\$left, \$right) { \$left $operator \$right }";
            my $apply = eval $code;    ## no critic (ProhibitStringyEval)

            # Some versions call their own methods on any object, and never ask for its value.
            if ( error_of { $apply->( $big->copy, $other_number ) } ) {
                like error_of { $apply->( $big, $x ) },
                    qr/\ACan't[ ]locate[ ]object[ ]method[ ]"(?:is_nan|as_int)"/x,
                    "$class takes no object after $operator";
                next;
            }
            refuses { $apply->( $big, $x ) } 'invalid argument', 'put the array first';
        }
        refuses { $big + array( [1] ) } 'invalid argument', 'put the array first';
        is $big + $x->sum, 15, 'an array with no axes is a number';
        is_deeply subtract( $big, $x )->to_list, [ 7, 6, 4 ], 'a call by name works';
        is_deeply( ( $x * $big )->to_list, [ 8, 16, 32 ], '... and so does the array first' );
    }
    my $line  = __LINE__ + 1;
    my $error = error_of { use bigint; 2 * $x };
    like $error->message, qr/\Aa[ ]Math::BigInt[ ]on[ ]the[ ]left/x, 'a literal under bigint dies';
    is_deeply [ $error->file, $error->line ], [ __FILE__, $line ], '... at its own line';
};

subtest 'parentheses to the left of x, in list context' => sub {
    my $m = array( [ [ 1, 2 ], [ 3, 4 ] ] );
    my $v = array( [ 1, 10 ] );
    tie my %tied, 'Tie::StdHash';
    $tied{v} = $v;
    my $returned = sub { return ( $m + 1 ) x $v };
    my @products = (
        ( $m + 1 ) x $v,
        ( $m + 1 ) x [ 1, 10 ],
        ( $m + 1 ) x $tied{v},
        ( [ [ 2, 3 ], [ 4, 5 ] ] ) x $v,
        $returned->(), scalar $returned->(),
    );
    is_deeply [ map { $_->to_list } @products ], [ ( [ 32, 54 ] ) x 6 ], 'they multiply';
    is_deeply [ map { $_->to_list } ( array( [ [1], [2] ] ) + 1 ) x array( [3] ) ], [ [ 6, 9 ] ],
        '... by a vector of one element too';
    refuses { my @none = ( $m + 1 ) x $x } 'invalid argument', 'matmul';

    is_deeply [ map { "$_" } ($v) x 2 ],       [ ("$v") x 2 ], 'a number still repeats an array';
    is_deeply [ map { "$_" } ($v) x $x->min ], ["$v"],         '... as does an array with no axes';
    is_deeply [ ('a') x array( [2] ) ],        [qw(a a)],      'a string is still repeated';
    is_deeply [ ( 1, 2 ) x 2, () x 3, (3) x 0 ], [ 1, 2, 1, 2 ], '... and so is any other list';
};

done_testing;
