# While one of these lives, its thread records nothing for grad. Private.
package LongAxis::Pause;

use v5.36;

use LongAxis::C ();

sub new ($class) {
    my $earlier = LongAxis::C::lx_recording();
    LongAxis::C::lx_set_recording(0);
    return bless \$earlier, $class;
}

sub DESTROY ($self) {
    return LongAxis::C::lx_set_recording($$self);
}

# A new thread's copy would be destroyed by the thread that joins it, and end that one's pause.
sub CLONE_SKIP ($class) { return 1 }

1;
