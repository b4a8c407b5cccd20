// Moves particles, with small functions on a struct.
#include <cstdio>
#include <cstdlib>

struct Vector {
    float x, y, z;
};

struct Particle {
    Vector position, velocity;
};

Vector operator+(Vector a, Vector b) {
    return {a.x + b.x, a.y + b.y, a.z + b.z};
}

Vector operator*(Vector a, float factor) {
    return {a.x * factor, a.y * factor, a.z * factor};
}

int main() {
    const int n = 1 << 16;
    Particle* particles = (Particle*)malloc(n * sizeof(Particle));
    for (int i = 0; i < n; i++) {
        particles[i] = {{i * 0.5f, 1, 2}, {1, -1, i * 0.001f}};
    }
    for (int step = 0; step < 100; step++) {
        for (int i = 0; i < n; i++) {
            Particle& p = particles[i];
            p.position = p.position + p.velocity * 0.01f;
            if (p.position.y < 0) p.velocity.y = -p.velocity.y;
        }
    }
    printf("%g %g\n", particles[n - 1].position.z, particles[0].position.y);
}
