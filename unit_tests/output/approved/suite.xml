<?xml version="1.0" encoding="UTF-8"?>
<testsuites tests="4" failures="3" errors="0">
  <testsuite name="a &#60;|&#62;" tests="1" failures="1" errors="0">
    <testcase classname="a &#60;|&#62;" name="the record"><failure message="1 change from the record">an unknown line: new, on rank 2
  +2  step  transfer to host &#34;mirror&#34; &#60;- &#34;field&#34;  0 -&#62; 2
</failure></testcase>
  </testsuite>
  <testsuite name="b" tests="1" failures="0" errors="0">
    <testcase classname="b" name="the record"/>
  </testsuite>
  <testsuite name="c" tests="1" failures="1" errors="0">
    <testcase classname="c" name="the record"><failure message="this test is recorded, but did not report; pass --subset if that is meant, or remove it with --update">b:16: this test is recorded, but did not report; pass --subset if that is meant, or remove it with --update
</failure></testcase>
  </testsuite>
  <testsuite name="d" tests="1" failures="1" errors="0">
    <testcase classname="d" name="the record"><failure message="this test has no record; add it with --update, or KBUDGET_UPDATE=1">b: this test has no record; add it with --update, or KBUDGET_UPDATE=1
</failure></testcase>
  </testsuite>
</testsuites>
