use v5.36;

use Cwd qw(abs_path);
use ExtUtils::MakeMaker;
use Text::ParseWords qw(shellwords);

my $module  = 'lib/LongAxis.pm';
my $version = MM->parse_version($module) =~ s/\Av//xr;

sub pkg_config ($question) {
    my @command = ( $ENV{PKG_CONFIG} // 'pkg-config', $question, "longaxis >= $version" );
    if ( open my $pipe, '-|', @command ) {
        my $answer = <$pipe>;
        return $answer =~ s/\s+\z//xr if close $pipe;
    }
    die <<~"END";
        LongAxis needs the longaxis C library, $version or later, and pkg-config to find it.
        Install pkg-config (on Debian, the package pkgconf). Then, in the sources of longaxis:

            cmake -S . -B build -DLONGAXIS_TESTS=OFF && cmake --build build
            cmake --install build --prefix PREFIX

        and run this again with PKG_CONFIG_PATH=PREFIX/lib/pkgconfig.
        END
}

-e 'src/wrapper.c'
    or die "The generated code is missing. Run ./dev build perl, and use build/perl instead.\n";

my $library_folder = abs_path( shellwords( pkg_config('--variable=libdir') ) );

WriteMakefile(
    NAME             => 'LongAxis',
    VERSION_FROM     => $module,
    ABSTRACT_FROM    => $module,
    AUTHOR           => 'The longaxis authors',
    LICENSE          => 'apache_2_0',
    MIN_PERL_VERSION => '5.036',
    META_MERGE       => {
        'meta-spec' => { version => 2 },
        prereqs     => { runtime => { suggests => { PDL => '2.081' } } },
        no_index    => {
            package =>
                [ map { "LongAxis::$_" } qw(C Call DTypes Elements Lvalue Overloads PDL Pause) ]
        },
    },

    INC    => pkg_config('--cflags'),
    DEFINE => '-DPERL_NO_GET_CONTEXT',
    OBJECT => join( q{ }, map { s/[.]c\z/\$(OBJ_EXT)/xr } glob 'src/*.c' ),
    LDFROM => '$(OBJECT) ' . pkg_config('--libs') . ' -lm',
    depend => { '$(OBJECT)' => join q{ }, glob 'src/*.h' },
    clean  => { FILES       => '$(OBJECT)' },

    # The module then loads without LD_LIBRARY_PATH.
    dynamic_lib => { OTHERLDFLAGS => MM->quote_literal("-Wl,-rpath,$library_folder") },
);

# MakeMaker's own rule leaves an object in the top folder.
sub MY::postamble (@) {
    return <<~'END' =~ s/^[ ]+/\t/xmr;
        src/%$(OBJ_EXT): src/%.c
            $(CCCMD) $(CCCDLFLAGS) "-I$(PERL_INC)" $(DEFINE) -o $@ $<
        END
}
