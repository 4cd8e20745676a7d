import math

import pytest
import torch
from scipy import special, stats

from paraform.modeling.distributions import gaussian_kl, sample_gaussian, sample_vmf, vmf_kl


@pytest.mark.parametrize("size", [2, 3, 50, 128])
@pytest.mark.parametrize("kappa", [1.0, 15.0, 100.0, 10_000.0])
def test_vmf_kl_and_its_slope_match_the_bessel_form(size, kappa):
    order = size / 2 - 1
    mean_cosine = special.ive(order + 1, kappa) / special.ive(order, kappa)
    log_bessel = math.log(special.ive(order, kappa)) + kappa
    expected = kappa * mean_cosine + order * math.log(kappa / 2) - log_bessel - math.lgamma(size / 2)
    given = torch.tensor(kappa, requires_grad=True)
    kl = vmf_kl(given, size)
    kl.backward()
    assert kl.item() == pytest.approx(expected, rel=1e-3)
    assert given.grad.item() == pytest.approx(kappa * (1 - mean_cosine**2) - (size - 1) * mean_cosine, rel=1e-2)


@pytest.mark.parametrize("size", [2, 3, 128, 512])
def test_vmf_is_finite_at_the_extremes(size):
    kappa = torch.tensor([0, 1e-6, 1, 10_000], requires_grad=True)
    mean = torch.eye(size)[[0, 1, 0, 1]].requires_grad_()
    kl, drawn = vmf_kl(kappa, size), sample_vmf(mean, kappa, torch.Generator().manual_seed(0))
    (kl.sum() + drawn.sum()).backward()
    assert all(tensor.isfinite().all() for tensor in (kl, drawn, kappa.grad, mean.grad))
    assert kl[0].item() == pytest.approx(0, abs=1e-6)


@pytest.mark.parametrize(("size", "kappa"), [(2, 1.0), (3, 5.0), (50, 1.0), (50, 80.0)])
def test_vmf_draws_match_scipy(size, kappa):
    generator = torch.Generator().manual_seed(0)
    mean, other = torch.nn.functional.normalize(torch.randn(2, size, generator=generator).double(), dim=1)
    drawn = sample_vmf(mean.expand(4000, -1), torch.full((4000,), kappa), generator)
    theirs = torch.tensor(stats.vonmises_fisher(mean.numpy(), kappa, seed=0).rvs(4000))
    torch.testing.assert_close(drawn.norm(dim=1), torch.ones(4000).double())
    for direction in (mean, other):
        assert stats.ks_2samp(drawn @ direction, theirs @ direction).pvalue > 0.001


def test_the_gaussian_matches_torch_and_scipy():
    torch.manual_seed(0)
    mean, log_variance = torch.randn(2, 3, 5)
    posterior, prior = torch.distributions.Normal(mean, (log_variance / 2).exp()), torch.distributions.Normal(0, 1)
    torch.testing.assert_close(
        gaussian_kl(mean, log_variance), torch.distributions.kl_divergence(posterior, prior).sum(1)
    )
    drawn = sample_gaussian(torch.full((4000,), 2.0), torch.full((4000,), math.log(9)))
    assert stats.kstest(drawn, stats.norm(2, 3).cdf).pvalue > 0.001
