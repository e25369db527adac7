# Runs the manual's table of idioms in PDL and in LongAxis: prove xt :: docs/perl.md
use v5.36;

use LongAxis qw(arange array range);
use Test::More;

plan skip_all => 'the path of the manual is not given' if !@ARGV;

package WithPDL {    ## no critic (RequireFilenameMatchesPackage)
    use if scalar @ARGV, 'PDL';
}

my @OPERANDS = ( [ 3, 1, 4, 1, 5, 9 ], [ [ 1 .. 4 ], [ 5 .. 8 ], [ 9 .. 12 ] ], [ 4, 0, 4 ] );

sub elements_of ($x) {
    return $x->to_list if $x isa LongAxis::Array;
    return $x->ndims ? $x->unpdl : $x->sclr;
}

# The operands that the code leaves, and its result if it has changed none.
sub outcome ( $package, $make, $code ) {
    my ( $x, $m, $i ) = map { $make->($_) } @OPERANDS;
    my $result = eval "package $package; $code";    ## no critic (ProhibitStringyEval)
    die "$code: $@\n" if $@;
    my @operands = map { elements_of($_) } $x, $m, $i;
    return Test::More::eq_array( \@operands, \@OPERANDS ) ? elements_of($result) : \@operands;
}

my $manual = do { local $/ = undef; <<>> };
my ($table) = $manual =~ /^\| task \| PDL \| LongAxis \|\n.*\n((?:\|.*\n)+)/m
    or die "the manual has no table of idioms\n";
for my $row ( split /\n/, $table ) {
    my ( undef, $task, @cells ) = split /\s*[|]\s*/, $row;
    my ( $theirs, $ours ) = map { [ $_ =~ m/`(.+?)`/g ] } @cells;
    die "$task: a cell has no code\n" if !@$theirs || !@$ours;
    for my $their_code (@$theirs) {
        my $expected = outcome( WithPDL => \&PDL::long, $their_code );
        is_deeply outcome( main => \&array, $_ ), $expected, "$their_code is $_" for @$ours;
    }
}

done_testing;
