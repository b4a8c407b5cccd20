#include "course.h"

struct Base { int tag = 1; };
struct Derived : Base { operator double() const { return 2.5; } };
enum Colour { Red, Green };
const char* pick(int) { return "int"; }
const char* pick(long) { return "long"; }
const char* pick(double) { return "double"; }
const char* pick(const char*) { return "text"; }
const char* pick(const void*) { return "pointer"; }
const char* pick(Base&) { return "base"; }
const char* pick(const Base&) { return "const base"; }
const char* pick(Base&&) { return "moved base"; }
template <class T> const char* kind(T) { return "any"; }
template <class T> const char* kind(T*) { return "pointer"; }
template <class T, int N> const char* size(T (&)[N]) { return N > 2 ? "long array" : "short array"; }
template <> const char* kind<char>(char) { return "char"; }
const char* kind(float) { return "float"; }

int main() {
    Derived d;
    const Base b;
    int three[3];
    printf("%s, %s, %s, %s, %s\n", pick('a'), pick(1L), pick(1.f), pick(Green), pick("x"));
    printf("%s, %s, %s, %s, %s\n", pick(&d), pick(d), pick(b), pick(Base()), pick(d + 1));
    printf("%s, %s, %s, %s, %s\n", kind(1.0), kind(three), kind('c'), kind(1.f), size(three));
}
