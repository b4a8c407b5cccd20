#include "course.h"

struct Shape {
    const char* name;
    Shape(const char* n) : name(n) {}
    virtual ~Shape() { printf("~%s\n", name); }
    virtual int area() const = 0;
    virtual void print() const { printf("%s %d\n", name, area()); }
};
struct Counted { static int count; int number = ++count; };
int Counted::count;
class Rectangle : public Shape, public Counted {
protected:
    int w, h;

public:
    Rectangle(int w, int h, const char* n = "rectangle") : Shape(n), w(w), h(h) {}
    int area() const override { return w * h; }
};
struct Square final : Rectangle {
    Square() : Square(4) {}
    Square(int side) : Rectangle(side, side, "square") {}
    ~Square() { printf("side %d\n", this->w); }
    void print() const { printf("#%d ", number), Rectangle::print(); }
};

int main() {
    Shape* shapes[] = {new Rectangle(2, 3), new Square};
    for (Shape* shape : shapes) shape->print();
    Counted* counted = static_cast<Square*>(shapes[1]);
    printf("%d\n", counted->number);
    for (Shape* shape : shapes) delete shape;
    delete[] new Square[2];
}
