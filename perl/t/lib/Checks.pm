package Checks;

use v5.36;

use Exporter   qw(import);
use File::Temp ();
use LongAxis   ();
use Test::More ();

our @EXPORT_OK = qw(error_of header_of is_close refuses run_perl write_file);

# What the code dies with, or undef.
sub error_of : prototype(&) ($code) {
    return eval { $code->(); 1 } ? undef : $@;
}

# That of its .npy file, which shows a missing-value code.
sub header_of ($array) {
    my $file = File::Temp->new;
    LongAxis::save( "$file", $array );
    open my $in, '<:raw', "$file" or Test::More::BAIL_OUT("cannot read $file: $!");
    my $header = <$in>;
    close $in;
    return $header;
}

# Passes if the code dies with this status, and a message that holds this text.
sub refuses : prototype(&$$) ( $code, $status, $text ) {
    local $Test::Builder::Level = $Test::Builder::Level + 1;    ## no critic (ProhibitPackageVars)
    my $error = error_of \&$code;
    my $fits =
           $error isa LongAxis::Error
        && $error->status eq $status
        && index( $error->message, $text ) >= 0;
    return Test::More::ok( $fits, "$status: $text" )
        || Test::More::diag( ref $error ? $error->status . ": $error" : $error // 'it lived' );
}

sub _are_close ( $got, $wanted ) {
    return $got == $wanted || lc $got eq lc $wanted || abs( $got - $wanted ) < 1e-14 * abs $wanted;
}

# Floats may differ in their last digits, as they do between SIMD targets.
sub is_close ( $x, $dtype, $shape, $elements, $name ) {
    local $Test::Builder::Level = $Test::Builder::Level + 1;    ## no critic (ProhibitPackageVars)
    my @wanted = map { $dtype eq 'bool' ? 0 + $_ : $_ } @$elements;
    my @got    = $x->reshape(-1)->to_list->@*;
    if ( $dtype eq 'float64' && @got == @wanted ) {
        @got = map { _are_close( $got[$_], $wanted[$_] ) ? $wanted[$_] : $got[$_] } keys @got;
    }
    return Test::More::is_deeply( [ $x->dtype, [ $x->shape ], \@got ],
        [ $dtype, $shape, \@wanted ], $name );
}

# The exit status of another perl, and what it wrote to its standard output and error.
sub run_perl (@arguments) {
    my $pid = open( my $pipe, '-|' ) // die "fork: $!\n";
    if ( !$pid ) {
        open STDERR, '>&', \*STDOUT or die "dup: $!\n";
        exec $^X, ( map { "-I$_" } @INC ), @arguments or die "exec: $!\n";
    }
    my $output = do { local $/ = undef; <$pipe> };
    close $pipe;
    return ( $?, $output );
}

sub write_file ( $path, $bytes ) {
    open my $file, '>:raw', $path or die "$path: $!\n";
    print {$file} $bytes;
    close $file or die "$path: $!\n";
    return $path;
}

1;
