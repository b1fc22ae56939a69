// Package clienttest plays x7 against the real agents, with a scripted model in place of a real one.
//
// Its tests run on Linux, and only if X7_TEST_CLIENTS names a folder that .ci/clients has filled. They
// move to a network namespace that has nothing but loopback, and give each agent a throwaway home and
// a dummy key. To add an agent, describe it in agents_test.go and add its package to .ci/clients.
package clienttest
