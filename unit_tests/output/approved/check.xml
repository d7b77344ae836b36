<?xml version="1.0" encoding="UTF-8"?>
<testsuites tests="6" failures="4" errors="1">
  <testsuite name="cg.budget" tests="6" failures="4" errors="1">
    <testcase classname="cg.budget" name="cg.budget:2: kernels() == 4"/>
    <testcase classname="cg.budget" name="cg.budget:3: copies().per(&#34;step&#34;) == 0"><failure message="counted 0 to 1 on rank 2 (ranks 0-1 hold)">cg.budget:3: copies().per(&#34;step&#34;) == 0: counted 0 to 1 on rank 2 (ranks 0-1 hold)
  visit 1 of 4 counted 1, and unlike the others did:
  +1  step  &#34;mirror&#34; (Host) &#60;- &#34;field&#34; (Cuda)
</failure></testcase>
    <testcase classname="cg.budget" name="cg.budget:4: mpi::sum(copies().bytes()) &#60;= 1024"><failure message="counted 8192: 8192 on rank 2; 0 on ranks 0-1">cg.budget:4: mpi::sum(copies().bytes()) &#60;= 1024: counted 8192: 8192 on rank 2; 0 on ranks 0-1
  rank 2:
  8192  step  &#34;mirror&#34; (Host) &#60;- &#34;field&#34; (Cuda)
</failure></testcase>
    <testcase classname="cg.budget" name="cg.budget:5: mpi_calls().unfenced() == 0"><failure message="counted 4 (+4) on ranks 0-2">cg.budget:5: mpi_calls().unfenced() == 0: counted 4 (+4) on ranks 0-2
  4  step  MPI_Send with kernel &#34;pack &#60;|&#62;&#34; in flight  32 B
</failure></testcase>
    <testcase classname="cg.budget" name="cg.budget:6: fences().in(&#34;stop&#34;) == 0"><failure message="region &#34;stop&#34; was never entered; did you mean &#34;step&#34;?">cg.budget:6: fences().in(&#34;stop&#34;) == 0: region &#34;stop&#34; was never entered; did you mean &#34;step&#34;?
</failure></testcase>
    <testcase classname="cg.budget" name="cg.budget:2: kernels() == 4"><error message="ranks 1-2: a reason">cg.budget:2: kernels() == 4: ranks 1-2: a reason
</error></testcase>
    <system-out>note: rank 0: region &#34;outer/inner&#34; was left open
</system-out>
  </testsuite>
</testsuites>
