# The compiled part: the C ABI as lx_*, and our checked forms of some of it as lxp_*. Private.
package LongAxis::C;

use v5.36;

use LongAxis::Error ();
use XSLoader        ();

XSLoader::load('LongAxis');

1;
