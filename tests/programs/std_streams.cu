#include <iomanip>
#include <iostream>
#include <sstream>
#include <string>

#include "course.h"

using namespace std;

struct Point { int x, y; };
ostream& operator<<(ostream& out, const Point& p) { return out << '(' << p.x << ", " << p.y << ")"; }

int main() {
    string name = "warp";
    name += "scope";
    cout << name + '!' << " " << name.size() << ' ' << name.substr(4, 3) << name.find("sc") << (name < "x") << endl;
    cout << 1.0 / 3 << " " << 1e10 << " " << 2.5f << " " << 100000000u << " " << Point{1, -2} << '\n';
    cout << fixed << setprecision(2) << setw(8) << 3.14159 << left << setw(5) << 7 << "|" << scientific << 1234.5 << endl;
    cout << hex << 255 << dec << boolalpha << " " << true << right << setfill('0') << setw(4) << 42 << std::endl;
    stringstream in("12 3.5 word rest of line\nnext");
    int whole;
    double real;
    string word, line;
    in >> whole >> real >> word;
    char start[20];
    in.getline(start, sizeof start, 'f');
    cout << start;
    while (getline(in, line)) cout << "[" << line << "]";
    ostringstream out;
    out << whole * real << word << to_string(stoi("17") + 1);
    cout << out.str() << (in ? " open" : " ended") << endl;
}
