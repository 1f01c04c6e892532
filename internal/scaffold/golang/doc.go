// Package starter is the test that honestfuzz init go writes. It is kept as a
// package so that it is compiled and run with the rest.
package starter
