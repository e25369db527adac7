use v5.36;

use lib 't/lib';

use Carp     qw(longmess);
use Checks   qw(error_of run_perl);
use LongAxis qw(arange ones);
use Test::More;
use Time::HiRes qw(alarm sleep);

# Its sum would take many minutes.
my $endless = ones( 1, dtype => 'uint8' )->broadcast_to( 1 << 44 );

subtest 'alarm' => sub {
    my $exception = { reason => 'too slow' };
    local $SIG{ALRM} = sub { die $exception };    ## no critic (RequireCarping)
    is error_of { alarm 0.05; $endless->sum }, $exception, "the handler's exception comes through";
    is arange(5)->sum->item,                   10,         'the next call works';
};

subtest 'SIGINT' => sub {
    local $SIG{INT} = sub { die "interrupted\n" };
    my $parent = $$;
    my $error  = error_of {
        if ( !( fork // die "fork: $!\n" ) ) {
            sleep 0.05;
            kill INT => $parent;
            exit;
        }
        $endless->sum;
    };
    wait;
    is $error, "interrupted\n", 'stops the call';
};

subtest 'a handler that returns' => sub {
    my @sums;
    local $SIG{ALRM} = sub {
        push @sums, arange( 1 << 20 )->sum->item;
        die "enough\n" if @sums == 3;
        alarm 0.03;
    };
    is error_of { alarm 0.05; $endless->sum }, "enough\n", 'lets the call go on';
    is_deeply \@sums, [ ( 2**19 * ( 2**20 - 1 ) ) x 3 ], '... and may call the library';
};

subtest 'a handler that drops the operand' => sub {
    my $x = ones( 1 << 22, dtype => 'uint8' )->broadcast_to( [ 1 << 22, 1 << 22 ] );
    local $SIG{ALRM} = sub {
        die "dropped\n" if !defined $x;
        undef $x        if longmess() =~ /LongAxis::sum/; # a busy machine may not have begun it yet
        alarm 0.05;
    };
    is error_of { alarm 0.05; $x->sum }, "dropped\n", 'does not disturb the call';
};

my %endings = (
    'exit 3'      => [ 3 << 8, '[10]' ],
    'die "own\n"' => [ 0,      "own\n[10]" ],
    'return'      => [ 0,      'cancelled[10]' ],
);
for my $ending ( sort keys %endings ) {
    my $program = <<~"END";
        LongAxis::set_thread_count(2);
        \$SIG{ALRM} = sub {
            return alarm 0.05 if Carp::longmess() !~ /LongAxis::sum/;
            if (fork) { wait; POSIX::_exit(\$? >> 8) }
            $ending;
        };
        END { print LongAxis::arange(5)->sum->reshape(1) }
        alarm 0.05;
        eval { LongAxis::ones(1, dtype => 'uint8')->broadcast_to(1 << 44)->sum };
        print ref \$@ ? \$\@->status : \$@;
        END
    my @modules = map { "-M$_" } qw(Carp LongAxis POSIX Time::HiRes=alarm);
    is_deeply [ run_perl( @modules, '-e', $program ) ], $endings{$ending},
        "a child that a handler forks may $ending";
}

for my $call ( '$x->broadcast_to(1 << 44)->sum', '$x->broadcast_to(1 << 28)->to_packed while 1' ) {
    my $program = <<~"END";
        my \$x = ones(1, dtype => 'uint8');
        \$SIG{ALRM} = sub { exit 3 };
        END { print \$x + 1 }
        alarm 0.05;
        $call;
        END
    is_deeply [ run_perl( '-MLongAxis=ones', '-MTime::HiRes=alarm', '-e', $program ) ],
        [ 3 << 8, '[2]' ],
        "a handler may exit from $call";
}

done_testing;
