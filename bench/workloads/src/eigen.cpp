// C++: Eigen in its portable form; dense products and decompositions, a sparse solver, small fixed-size geometry.
#define EIGEN_DONT_VECTORIZE
#define EIGEN_NO_CPUID
#define EIGEN_NO_IO
#include <vector>
#include <Eigen/Dense>
#include <Eigen/Sparse>
#include "workload.h"

using namespace Eigen;

static double uniform() { return next_random() % 2001 / 1000.0 - 1; }

// The order of a sum may depend on the target, so only the leading digits count.
static void mix_rounded(double x) { mix(llround(x * 100)); }

static void dense(int n) {
    MatrixXd a(n, n);
    for (double &x : a.reshaped()) x = uniform();
    MatrixXd symmetric = a * a.transpose() + MatrixXd::Identity(n, n);
    VectorXd b = a.col(0);
    mix_rounded(symmetric.partialPivLu().solve(b).sum());
    mix_rounded(symmetric.llt().solve(b).norm());
    mix_rounded(symmetric.householderQr().solve(b).maxCoeff());
    mix_rounded(SelfAdjointEigenSolver<MatrixXd>(symmetric).eigenvalues().maxCoeff());
    mix_rounded(JacobiSVD<MatrixXf>(a.topLeftCorner(n / 3, n / 3).cast<float>()).singularValues()[0] / 10);
}

// Solves Poisson's equation on a square grid by conjugate gradients.
static void sparse(int side) {
    int n = side * side;
    std::vector<Triplet<double>> entries;
    VectorXd load(n);
    for (int i = 0; i < n; i++) {
        load[i] = uniform();
        entries.emplace_back(i, i, 4);
        if (i % side) entries.emplace_back(i, i - 1, -1);
        if (i >= side) entries.emplace_back(i, i - side, -1);
    }
    SparseMatrix<double> grid(n, n);
    grid.setFromTriplets(entries.begin(), entries.end());
    mix_rounded(ConjugateGradient<SparseMatrix<double>>(grid).solve(load).eval().norm());
}

static void geometry(int steps) {
    Vector4d total = Vector4d::Zero();
    for (int i = 0; i < steps; i++) {
        Quaterniond turn{2, uniform(), uniform(), uniform()};
        Matrix4d move = Matrix4d::Identity();
        move.topLeftCorner<3, 3>() = turn.normalized().toRotationMatrix();
        move.col(3) = turn.coeffs();
        total += (move * move).inverse() * turn.coeffs();
    }
    mix_rounded(total.norm());
}

int main(int argc, char **argv) {
    for (int round = rounds_from(argc, argv, 8); round > 0; round--) {
        dense(240);
        sparse(90);
        geometry(150000);
    }
    return report();
}
